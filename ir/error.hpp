// Why compilation of a module stops. The API turns each into a diagnostic.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

namespace hone::ir {

// The module breaks a rule of SPIR-V or of the IR: bad input when reading, Hone's own fault after that.
struct InvalidModule : std::runtime_error {
  using runtime_error::runtime_error;
};

// The module may be valid, but Hone cannot represent it.
struct UnsupportedModule : std::runtime_error {
  using runtime_error::runtime_error;
};

// What the options ask for cannot be done to this module.
struct CompileError : std::runtime_error {
  explicit CompileError(const std::string& message, std::string source_file = {}, std::uint32_t source_line = 0)
      : runtime_error(message), file(std::move(source_file)), line(source_line) {}

  std::string file;
  std::uint32_t line;
};

}  // namespace hone::ir
