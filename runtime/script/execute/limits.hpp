// Holds a script's pipelines against the device's limits before anything runs, since past one a driver may do anything.
#pragma once

#include <optional>
#include <span>

#include "runtime/script/execute/session.hpp"

namespace hone::script {

// Throws Unsupported with the limit or feature that is missing. Returns the first rule that a pipeline would break on
// any device. `modules` has the script's shaders as they are written.
[[nodiscard]] std::optional<ScriptError> check_limits(const Script& script, std::span<const Module> modules,
                                                      const runtime::Context& context);

// The size that the stage asks for, or 0. Throws Unsupported if the device cannot give it.
[[nodiscard]] std::uint32_t required_subgroup_size(const Script& script, const PipelineStage& stage,
                                                   const runtime::Context& context);

}  // namespace hone::script
