// Makes a pipeline of one entry point, with a layout from reflection, and asks the driver about its machine code.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "runtime/device/device.hpp"
#include "runtime/machine_code/measure.hpp"

namespace hone::machine_code {

struct Compiled {
  Pipeline pipeline;
  bool is_last = true;  // of its module
};

// Every failure is a std::exception that names the cause.
class Compiler {
 public:
  explicit Compiler(const std::string& selector);

  [[nodiscard]] std::string device_name() const;
  // `position` counts the module's compute, fragment and vertex entry points.
  Compiled compile(std::span<const std::uint32_t> spirv, std::size_t position,
                   std::span<const Specialization> specializations);

 private:
  runtime::Device device_;
};

}  // namespace hone::machine_code
