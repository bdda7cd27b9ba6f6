// Turns a script's shaders into SPIR-V, as they are written: no part of Hone's optimizer runs here.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/script/script.hpp"

namespace hone::script {

// A valid module, of the shader's target or else of the lowest SPIR-V version at which it is valid. A shader that
// has none is a ScriptError. `script_path` anchors #include.
[[nodiscard]] std::vector<std::uint32_t> translate(const Shader& shader, const std::string& script_path);

[[nodiscard]] bool declares_capability(std::span<const std::uint32_t> spirv, std::uint32_t capability);
// Drivers tend to crash on a missing one.
[[nodiscard]] bool has_entry_point(std::span<const std::uint32_t> spirv, VkShaderStageFlagBits stage,
                                   std::string_view name);

}  // namespace hone::script
