#include "runtime/script/execute/requirements.hpp"

#include <algorithm>
#include <cctype>

#include "base/text.hpp"
#include "runtime/device/context.hpp"

namespace hone::script {
namespace {

// "shuffleRelative" to "shuffle_relative".
std::string to_snake_case(std::string_view name) {
  std::string result;
  for (const unsigned char character : name) {
    if (std::isupper(character)) result += '_';
    result += static_cast<char>(std::tolower(character));
  }
  return result;
}

// Scripts name a feature's struct loosely, as in "Storage8BitFeatures.storagePushConstant8".
std::string ability_name(const std::string& requirement, const runtime::Abilities& offered) {
  const std::string member = requirement.substr(requirement.find('.') + 1);
  if (requirement.starts_with("SubgroupSupportedOperations.")) {
    return "VK_SUBGROUP_FEATURE_" + base::upper_case(to_snake_case(member)) + "_BIT";
  }
  return offered.contains("VkPhysicalDevice" + requirement) ? "VkPhysicalDevice" + requirement : member;
}

}  // namespace

runtime::Abilities check_declared(std::span<const std::string> requirements, const runtime::Device& device) {
  constexpr std::string_view stage_prefix = "SubgroupSupportedStages.";
  runtime::Abilities disabled;
  for (const std::string& requirement : requirements) {
    if (requirement.starts_with(stage_prefix)) {
      const StageInfo* stage = spirv::stage_named(to_snake_case(requirement.substr(stage_prefix.size())));
      if (!stage) throw Unsupported(requirement);
      check_subgroup_stage(device, bit_of(*stage));
      continue;
    }
    const std::string name = ability_name(requirement, device.info().offered);
    if (!device.info().offered.contains(name)) throw Unsupported(requirement);
    if (!device.has(name)) disabled.insert(name);
  }
  return disabled;
}

void check_subgroup_stage(const runtime::Device& device, VkShaderStageFlagBits stage) {
  const auto subgroup = runtime::query_properties<VkPhysicalDeviceSubgroupProperties>(
      device.context().physical(), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES);
  if (subgroup.supportedStages & stage) return;
  throw Unsupported("subgroup operations in " + std::string(spirv::stage_of_vulkan_bit(stage)->name) + " shaders");
}

void require(const runtime::Context& context, std::string_view ability) {
  if (!context.enabled().contains(ability)) throw Unsupported(std::string(ability));
}

}  // namespace hone::script
