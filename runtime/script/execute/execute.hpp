// Runs a script's commands on a device.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "runtime/device/device.hpp"
#include "runtime/script/check.hpp"
#include "runtime/script/execute/session.hpp"

namespace hone::script {

struct Failure {
  std::uint32_t line = 0;
  Mismatch mismatch;
  bool is_validation_error = false;
};

// Stops at the first command that misses an expectation, that the driver fails, or to which the validation layer
// objects. Throws ScriptError and Unsupported. `modules` has the code of each of the script's shaders.
// `run_seconds`, if given, gets the device's time for each dispatch, draw and trace.
[[nodiscard]] std::optional<Failure> execute(const Script& script, std::span<const Module> modules,
                                             runtime::Device& device, const Leniency& leniency,
                                             std::vector<double>* run_seconds = nullptr);

// The same in steps, for a caller that chooses the commands, and looks into the buffers between them.
class Execution {
 public:
  Execution(const Script& script, std::span<const Module> modules, runtime::Device& device,
            const Leniency& leniency = {}, std::vector<double>* run_seconds = nullptr);
  ~Execution();

  [[nodiscard]] std::optional<Failure> run(std::span<const Command> commands);
  Storage& storage();

 private:
  class Executor;
  std::unique_ptr<Executor> executor_;
};

}  // namespace hone::script
