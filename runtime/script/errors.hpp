#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace hone::script {

// A malformed script. Code that does not know the line throws std::invalid_argument, and its caller adds the line.
class ScriptError : public std::runtime_error {
 public:
  ScriptError(std::uint32_t line, const std::string& cause) : std::runtime_error(cause), line_(line) {}

  [[nodiscard]] std::uint32_t line() const { return line_; }

 private:
  std::uint32_t line_;
};

// The script needs something, named by what(), that the device or Hone lacks.
class Unsupported : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// An image that the device does not claim to support.
class UnlistedImage : public Unsupported {
 public:
  using Unsupported::Unsupported;
};

}  // namespace hone::script
