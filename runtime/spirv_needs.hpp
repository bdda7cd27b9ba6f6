// What a module needs of a device, by the registry's list of what enables each capability and extension. It needs no
// device, and no Vulkan library.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hone::runtime {

// What a device can do, by Vulkan's own names: versions ("VK_VERSION_1_2"), extensions, features ("shaderInt64", or
// "VkPhysicalDeviceMeshShaderFeaturesEXT.meshShader"), float controls and VK_SUBGROUP_FEATURE_*_BIT.
using Abilities = std::set<std::string, std::less<>>;

// Whether any of the space-separated names is among the abilities.
[[nodiscard]] bool has_any(const Abilities& abilities, std::string_view names);

struct Need {
  std::string name;               // as in "SPIR-V capability Float64"
  std::string_view alternatives;  // none for what Vulkan does not know
};

// The SPIR-V version, capabilities and extensions that none of the abilities allows.
[[nodiscard]] std::vector<Need> unmet_needs(std::span<const std::uint32_t> spirv, const Abilities& abilities);

}  // namespace hone::runtime
