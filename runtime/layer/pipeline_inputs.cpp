#include "runtime/layer/pipeline_inputs.hpp"

#include <algorithm>

#include "runtime/layer/module_identifiers.hpp"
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
  const auto* libraries =
      find_structure<VkPipelineLibraryCreateInfoKHR>(info.pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
  const bool is_library = flags_of(info) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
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
  for (const auto& [code, module] : modules_)
    device_.next.DestroyShaderModule(device_.handle, module, memory_.callbacks());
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
  const auto* given_groups = find_structure<VkGraphicsPipelineShaderGroupsCreateInfoNV>(
      info.pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_SHADER_GROUPS_CREATE_INFO_NV);
  auto* groups = given_groups ? scratch_.make_writable_in_chain(info.pNext, given_groups) : nullptr;
  if (given_groups && !groups) {
    // The application's own modules will do, unless they are placeholders.
    if (device_.rewriter.lowers()) throw std::runtime_error("cannot lower shader groups behind an unknown structure");
    return;
  }

  const VkGraphicsPipelineLibraryFlagsEXT parts = described_parts(info);
  if (has_stages(parts)) rewrite_stages(info);

  const bool lowers_vertex_input = device_.emulates_vertex_formats() &&
                                   (parts & VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT) &&
                                   !has_dynamic_vertex_input(info) && !(has_stages(parts) && has_mesh_stage(info));
  if (lowers_vertex_input) lower_vertex_input(device_, info.pVertexInputState, scratch_);

  if (!groups) return;
  for (VkGraphicsShaderGroupCreateInfoNV& group : scratch_.make_writable(groups->pGroups, groups->groupCount)) {
    rewrite_stages(group);
    if (lowers_vertex_input) lower_vertex_input(device_, group.pVertexInputState, scratch_);
  }
}

const VkPipelineCreateInfoKHR* PipelineInputs::rewrite_query(const VkPipelineCreateInfoKHR* info) {
  VkPipelineCreateInfoKHR& query = scratch_.make_writable(info, 1).front();
  const auto rewrite_as = [&]<typename CreateInfo>(const CreateInfo* given) {
    CreateInfo& pipeline = scratch_.copy(given, 1).front();
    if (rewrite(pipeline, true)) query.pNext = &pipeline;
  };
  switch (static_cast<const VkBaseInStructure*>(query.pNext)->sType) {
    case VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO:
      rewrite_as(static_cast<const VkComputePipelineCreateInfo*>(query.pNext));
      break;
    case VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO:
      rewrite_as(static_cast<const VkGraphicsPipelineCreateInfo*>(query.pNext));
      break;
    case VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR:
      rewrite_as(static_cast<const VkRayTracingPipelineCreateInfoKHR*>(query.pNext));
      break;
    default: break;
  }
  return info;
}

void PipelineInputs::rewrite_stage(VkPipelineShaderStageCreateInfo& stage) {
  if (lacks_code_) return;
  if (stage.module != VK_NULL_HANDLE) {
    const auto shader = device_.modules.find(stage.module);
    if (!shader || (effort_.may_optimize && !shader->outline().has_variants())) return;
    if (const Code* code = code_for(*shader, stage)) stage.module = create_module(*code);
  } else if (const auto* module =
                 find_structure<VkShaderModuleCreateInfo>(stage.pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO)) {
    rewrite_inline_module(stage, *module);
  } else if (const auto* identifier = find_structure<VkPipelineShaderStageModuleIdentifierCreateInfoEXT>(
                 stage.pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT)) {
    rewrite_identifier(stage, *identifier);
  }
}

void PipelineInputs::rewrite_inline_module(VkPipelineShaderStageCreateInfo& stage,
                                           const VkShaderModuleCreateInfo& given) {
  if (!is_whole_words(given.pCode, given.codeSize)) return;
  const Code* code = code_for(*device_.load(given.pCode, given.codeSize, memory_), stage);
  if (!code) return;
  if (auto* writable = scratch_.make_writable_in_chain(stage.pNext, &given)) {
    *writable = with_code(*writable, *code);
  } else {
    stage.module = create_module(*code);  // which takes precedence over the chain
  }
}

// An identifier that is left as it came matches nothing in the driver, which then asks for the SPIR-V.
void PipelineInputs::rewrite_identifier(VkPipelineShaderStageCreateInfo& stage,
                                        const VkPipelineShaderStageModuleIdentifierCreateInfoEXT& given) {
  auto* writable = scratch_.make_writable_in_chain(stage.pNext, &given);
  if (!writable) return;
  const std::optional<Hash> module = module_identified_by(device_, {given.pIdentifier, given.identifierSize});
  if (!module) return device_.salt.mask(scratch_.make_writable(writable->pIdentifier, writable->identifierSize));

  const auto shader = device_.rewriter.recall(*module);
  const Code* code = shader ? code_for(*shader, stage) : nullptr;
  if (!code) return;
  const VkShaderModuleIdentifierEXT drivers = identify_in_driver(device_, *code);
  writable->identifierSize = drivers.identifierSize;
  writable->pIdentifier = scratch_.copy(drivers.identifier, drivers.identifierSize).data();
}

const Code* PipelineInputs::code_for(const Shader& shader, const VkPipelineShaderStageCreateInfo& stage) {
  // The specialization data stays, without effect: a pipeline binary must be used with the create info that made it.
  const StageChoice choice{stage.stage, stage.pName, stage.pSpecializationInfo};
  const Code* code = code_.emplace_back(device_.rewriter.rewrite(shader, choice, effort_)).get();
  if (!code) lacks_code_ = true;
  return code;
}

VkShaderModule PipelineInputs::create_module(const Code& code) {
  const VkShaderModuleCreateInfo info = with_code({VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO}, code);
  VkShaderModule& module = modules_[&code];
  if (module != VK_NULL_HANDLE) return module;
  const VkResult result = device_.next.CreateShaderModule(device_.handle, &info, memory_.callbacks(), &module);
  if (result == VK_SUCCESS) return module;
  modules_.erase(&code);
  if (result == VK_ERROR_OUT_OF_HOST_MEMORY) throw std::bad_alloc();
  throw std::runtime_error("the driver refused a specialized module with VkResult " + std::to_string(result));
}

}  // namespace hone::layer
