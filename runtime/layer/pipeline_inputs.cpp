#include "runtime/layer/pipeline_inputs.hpp"

#include <algorithm>

#include "runtime/layer/vertex_formats.hpp"

namespace hone::layer {
namespace {

// Vulkan lets the members that a pipeline does not use hold anything, so the functions below say which may be read.

bool is_made_from_binaries(const void* chain) {
  const auto* info = find_structure<VkPipelineBinaryInfoKHR>(chain, VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR);
  return info && info->binaryCount != 0;
}

VkGraphicsPipelineLibraryFlagsEXT described_parts(const VkGraphicsPipelineCreateInfo& info) {
  if (const auto* parts = find_structure<VkGraphicsPipelineLibraryCreateInfoEXT>(
          info.pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT)) {
    return parts->flags;
  }
  const auto* wide_flags = find_structure<VkPipelineCreateFlags2CreateInfoKHR>(
      info.pNext, VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR);
  const auto* libraries =
      find_structure<VkPipelineLibraryCreateInfoKHR>(info.pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
  const bool is_library = (wide_flags ? wide_flags->flags : info.flags) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
  const bool links_libraries = libraries && libraries->libraryCount != 0;
  return is_library || links_libraries ? 0 : ~VkGraphicsPipelineLibraryFlagsEXT{0};
}

bool has_stages(VkGraphicsPipelineLibraryFlagsEXT parts) {
  return parts & (VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
                  VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT);
}

template <typename Owner>
bool has_mesh_stage(const Owner& owner) {
  return std::ranges::any_of(std::span(owner.pStages, owner.stageCount),
                             [](const auto& stage) { return stage.stage == VK_SHADER_STAGE_MESH_BIT_EXT; });
}

bool has_dynamic_vertex_input(const VkGraphicsPipelineCreateInfo& info) {
  if (!info.pDynamicState) return false;
  const std::span states(info.pDynamicState->pDynamicStates, info.pDynamicState->dynamicStateCount);
  return std::ranges::find(states, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT) != states.end();
}

}  // namespace

PipelineInputs::~PipelineInputs() {
  for (const auto& [code, module] : modules_) device_.next.DestroyShaderModule(device_.handle, module, nullptr);
}

template <typename Owner>
void PipelineInputs::rewrite_stages(Owner& owner) {
  if (is_made_from_binaries(owner.pNext) || owner.stageCount == 0) return;
  for (VkPipelineShaderStageCreateInfo& stage : scratch_.make_writable(owner.pStages, owner.stageCount)) {
    rewrite_stage(stage);
  }
}

void PipelineInputs::rewrite_pipeline(VkComputePipelineCreateInfo& info) {
  if (!is_made_from_binaries(info.pNext)) rewrite_stage(info.stage);
}

void PipelineInputs::rewrite_pipeline(VkRayTracingPipelineCreateInfoKHR& info) { rewrite_stages(info); }
void PipelineInputs::rewrite_pipeline(VkRayTracingPipelineCreateInfoNV& info) { rewrite_stages(info); }

void PipelineInputs::rewrite_pipeline(VkGraphicsPipelineCreateInfo& info) {
  const VkGraphicsPipelineLibraryFlagsEXT parts = described_parts(info);
  if (has_stages(parts)) rewrite_stages(info);

  const bool lowers_vertex_input = device_.emulates_int64 &&
                                   (parts & VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT) &&
                                   !has_dynamic_vertex_input(info) && !(has_stages(parts) && has_mesh_stage(info));
  if (lowers_vertex_input) lower_vertex_input(device_, info.pVertexInputState, scratch_);

  if (const auto* given = find_structure<VkGraphicsPipelineShaderGroupsCreateInfoNV>(
          info.pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_SHADER_GROUPS_CREATE_INFO_NV)) {
    auto& groups = scratch_.make_writable_in_chain(info.pNext, given);
    for (VkGraphicsShaderGroupCreateInfoNV& group : scratch_.make_writable(groups.pGroups, groups.groupCount)) {
      rewrite_stages(group);
      if (lowers_vertex_input) lower_vertex_input(device_, group.pVertexInputState, scratch_);
    }
  }
}

void PipelineInputs::rewrite_pipeline(VkPipelineCreateInfoKHR& info) {
  const auto rewrite_as = [&]<typename CreateInfo>(const CreateInfo* pipeline) {
    info.pNext = const_cast<CreateInfo*>(rewrite(pipeline, 1));
  };
  switch (static_cast<const VkBaseInStructure*>(info.pNext)->sType) {
    case VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO:
      return rewrite_as(static_cast<const VkComputePipelineCreateInfo*>(info.pNext));
    case VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO:
      return rewrite_as(static_cast<const VkGraphicsPipelineCreateInfo*>(info.pNext));
    case VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR:
      return rewrite_as(static_cast<const VkRayTracingPipelineCreateInfoKHR*>(info.pNext));
    default: return;
  }
}

void PipelineInputs::rewrite_stage(VkPipelineShaderStageCreateInfo& stage) {
  if (stage.module != VK_NULL_HANDLE) {
    if (const auto shader = device_.modules_with_variants.find(stage.module)) {
      stage.module = create_module(specialize(*shader, stage));
    }
    return;
  }

  const auto* inline_module =
      find_structure<VkShaderModuleCreateInfo>(stage.pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
  if (inline_module && is_whole_words(inline_module->pCode, inline_module->codeSize)) {
    const std::span code = specialize(*device_.rewriter.load(inline_module->pCode, inline_module->codeSize), stage);
    VkShaderModuleCreateInfo& info = scratch_.make_writable_in_chain(stage.pNext, inline_module);
    info.codeSize = code.size_bytes();
    info.pCode = code.data();
    return;
  }

  if (const auto* given = find_structure<VkPipelineShaderStageModuleIdentifierCreateInfoEXT>(
          stage.pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT)) {
    auto& identifier = scratch_.make_writable_in_chain(stage.pNext, given);
    device_.salt.mask(scratch_.make_writable(identifier.pIdentifier, identifier.identifierSize));
  }
}

std::span<const std::uint32_t> PipelineInputs::specialize(const Shader& shader,
                                                          const VkPipelineShaderStageCreateInfo& stage) {
  const StageChoice choice{stage.stage, stage.pName, stage.pSpecializationInfo};
  // The specialization data stays, without effect: a pipeline binary must be used with the create info that made it.
  return *code_.emplace_back(device_.rewriter.rewrite(shader, choice));
}

VkShaderModule PipelineInputs::create_module(std::span<const std::uint32_t> code) {
  const VkShaderModuleCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = code.size_bytes(), .pCode = code.data()};
  VkShaderModule& module = modules_[code.data()];
  if (module != VK_NULL_HANDLE) return module;
  const VkResult result = device_.next.CreateShaderModule(device_.handle, &info, nullptr, &module);
  if (result == VK_SUCCESS) return module;
  modules_.erase(code.data());
  if (result == VK_ERROR_OUT_OF_HOST_MEMORY) throw std::bad_alloc();
  throw std::runtime_error("the driver refused a specialized module with VkResult " + std::to_string(result));
}

}  // namespace hone::layer
