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

// Only what can take an extension. A command that finds one of these missing skips the script.
runtime::Abilities used_by(const Script& script) {
  runtime::Abilities used;
  if (!script.structures.empty()) used.insert("accelerationStructure");
  for (const Pipeline& pipeline : script.pipelines) {
    const GraphicsState& graphics = pipeline.graphics;
    if (pipeline.kind == VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR) used.insert("rayTracingPipeline");
    if (pipeline.ray_tracing.is_library) used.insert("VK_KHR_pipeline_library");
    if (graphics.blend.colorBlendOp > VK_BLEND_OP_MAX) used.insert("VK_EXT_blend_operation_advanced");
    if (graphics.indices && script.buffers[*graphics.indices].layout->stride == 1) used.insert("indexTypeUint8");
    if (graphics.primitive_restart) used.insert("primitiveTopologyListRestart");
    for (const PipelineStage& stage : pipeline.stages) {
      if (stage.flags || stage.subgroup_size) used.insert("subgroupSizeControl");
    }
  }
  return used;
}

}  // namespace

runtime::Abilities check_requirements(const Script& script, const runtime::Device& device) {
  constexpr std::string_view stage_prefix = "SubgroupSupportedStages.";
  runtime::Abilities needed = used_by(script);
  for (const std::string& requirement : script.requirements) {
    if (requirement.starts_with(stage_prefix)) {
      const StageInfo* stage = spirv::stage_named(to_snake_case(requirement.substr(stage_prefix.size())));
      if (!stage) throw Unsupported(requirement);
      check_subgroup_stage(device, bit_of(*stage));
      continue;
    }
    const std::string name = ability_name(requirement, device.info().offered);
    if (!device.info().offered.contains(name)) throw Unsupported(requirement);
    needed.insert(name);
  }
  std::erase_if(needed,
                [&](const std::string& name) { return device.has(name) || !device.info().offered.contains(name); });
  return needed;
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
