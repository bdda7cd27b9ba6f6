#include "runtime/script/execute/limits.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/script/execute/requirements.hpp"
#include "runtime/script/execute/shader_facts.hpp"
#include "runtime/script/values.hpp"

namespace hone::script {
namespace {

// "maxComputeSharedMemorySize of 65536 (the device's is 32768)"
[[noreturn]] void refuse(std::string_view name, double needed, double limit) {
  throw Unsupported(std::string(name) + " of " + describe(needed, 15) + " (the device's is " + describe(limit, 15) +
                    ")");
}

void at_most(double needed, double limit, std::string_view name) {
  if (needed > limit) refuse(name, needed, limit);
}

void at_least(double needed, double limit, std::string_view name) {
  if (needed < limit) refuse(name, needed, limit);
}

#define HONE_AT_MOST(needed, limit) at_most(needed, limits.limit, #limit)
#define HONE_AT_LEAST(needed, limit) at_least(needed, limits.limit, #limit)

VkPhysicalDeviceSubgroupSizeControlProperties subgroup_control(const runtime::Context& context) {
  return runtime::query_properties<VkPhysicalDeviceSubgroupSizeControlProperties>(
      context.physical(), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES);
}

double invocations_of(const ShaderFacts& facts) {
  return facts.workgroup_size[0] * facts.workgroup_size[1] * facts.workgroup_size[2];
}

void check_compute(const ShaderFacts& facts, const runtime::Context& context) {
  const VkPhysicalDeviceLimits& limits = context.limits();
  HONE_AT_MOST(facts.workgroup_size[0], maxComputeWorkGroupSize[0]);
  HONE_AT_MOST(facts.workgroup_size[1], maxComputeWorkGroupSize[1]);
  HONE_AT_MOST(facts.workgroup_size[2], maxComputeWorkGroupSize[2]);
  HONE_AT_MOST(invocations_of(facts), maxComputeWorkGroupInvocations);
  HONE_AT_MOST(facts.shared_bytes, maxComputeSharedMemorySize);
  if (facts.sizes_workgroup_by_id) require(context, "maintenance4");
  if (facts.initializes_shared_memory) require(context, "shaderZeroInitializeWorkgroupMemory");
}

void check_stage(VkShaderStageFlagBits stage, const ShaderFacts& facts, const runtime::Context& context) {
  const VkPhysicalDeviceLimits& limits = context.limits();
  const double inputs = 4 * facts.input_locations, outputs = 4 * facts.output_locations;
  switch (stage) {
    case VK_SHADER_STAGE_COMPUTE_BIT: check_compute(facts, context); break;
    case VK_SHADER_STAGE_VERTEX_BIT:
      HONE_AT_MOST(facts.input_locations, maxVertexInputAttributes);
      HONE_AT_MOST(outputs, maxVertexOutputComponents);
      break;
    case VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT:
      HONE_AT_MOST(inputs, maxTessellationControlPerVertexInputComponents);
      HONE_AT_MOST(outputs, maxTessellationControlPerVertexOutputComponents);
      HONE_AT_MOST(facts.output_vertices, maxTessellationPatchSize);
      break;
    case VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT:
      HONE_AT_MOST(inputs, maxTessellationEvaluationInputComponents);
      HONE_AT_MOST(outputs, maxTessellationEvaluationOutputComponents);
      HONE_AT_MOST(facts.output_vertices, maxTessellationPatchSize);
      break;
    case VK_SHADER_STAGE_GEOMETRY_BIT:
      HONE_AT_MOST(inputs, maxGeometryInputComponents);
      HONE_AT_MOST(outputs, maxGeometryOutputComponents);
      HONE_AT_MOST(facts.output_vertices, maxGeometryOutputVertices);
      HONE_AT_MOST(facts.invocations, maxGeometryShaderInvocations);
      break;
    case VK_SHADER_STAGE_FRAGMENT_BIT:
      HONE_AT_MOST(inputs, maxFragmentInputComponents);
      HONE_AT_MOST(facts.output_locations, maxFragmentOutputAttachments);
      break;
    default: break;
  }
  if (facts.may_store && (stage & VK_SHADER_STAGE_ALL_GRAPHICS)) {
    require(context,
            stage == VK_SHADER_STAGE_FRAGMENT_BIT ? "fragmentStoresAndAtomics" : "vertexPipelineStoresAndAtomics");
  }
  // glslang declares one of each in gl_PerVertex, used or not.
  if (facts.clip_distances > 1) HONE_AT_MOST(facts.clip_distances, maxClipDistances);
  if (facts.cull_distances > 1) HONE_AT_MOST(facts.cull_distances, maxCullDistances);
  if (const double both = facts.clip_distances + facts.cull_distances; both > 2) {
    HONE_AT_MOST(both, maxCombinedClipAndCullDistances);
  }
  HONE_AT_LEAST(facts.texel_offsets.lowest, minTexelOffset);
  HONE_AT_MOST(facts.texel_offsets.highest, maxTexelOffset);
  HONE_AT_LEAST(facts.gather_offsets.lowest, minTexelGatherOffset);
  HONE_AT_MOST(facts.gather_offsets.highest, maxTexelGatherOffset);
}

// Every stage sees every descriptor.
void check_descriptors(const Script& script, const Pipeline& pipeline, const VkPhysicalDeviceLimits& limits) {
  std::map<VkDescriptorType, double> count;
  for (const Binding& binding : pipeline.bindings) {
    ++count[binding.type];
    if (texel_usage_of(binding.type)) {
      HONE_AT_MOST(static_cast<double>(script.buffers[*binding.buffer].element_count()), maxTexelBufferElements);
    }
  }
  const double combined = count[VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER];
  const double dynamic_uniform = count[VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC];
  const double dynamic_storage = count[VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC];
  const double uniform = count[VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER] + dynamic_uniform;
  const double storage = count[VK_DESCRIPTOR_TYPE_STORAGE_BUFFER] + dynamic_storage;
  const double sampled =
      count[VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE] + count[VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER] + combined;
  const double stored = count[VK_DESCRIPTOR_TYPE_STORAGE_IMAGE] + count[VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER];
  HONE_AT_MOST(count[VK_DESCRIPTOR_TYPE_SAMPLER] + combined, maxPerStageDescriptorSamplers);
  HONE_AT_MOST(uniform, maxPerStageDescriptorUniformBuffers);
  HONE_AT_MOST(storage, maxPerStageDescriptorStorageBuffers);
  HONE_AT_MOST(sampled, maxPerStageDescriptorSampledImages);
  HONE_AT_MOST(stored, maxPerStageDescriptorStorageImages);
  HONE_AT_MOST(uniform + storage + sampled + stored, maxPerStageResources);
  HONE_AT_MOST(dynamic_uniform, maxDescriptorSetUniformBuffersDynamic);
  HONE_AT_MOST(dynamic_storage, maxDescriptorSetStorageBuffersDynamic);
}

void check_graphics(const Pipeline& pipeline, const VkPhysicalDeviceLimits& limits) {
  const GraphicsState& state = pipeline.graphics;
  HONE_AT_MOST(state.size.width, maxFramebufferWidth);
  HONE_AT_MOST(state.size.height, maxFramebufferHeight);
  if (state.viewport) {
    HONE_AT_MOST(state.viewport->width, maxViewportDimensions[0]);
    HONE_AT_MOST(std::abs(state.viewport->height), maxViewportDimensions[1]);
  }
  HONE_AT_MOST(static_cast<double>(state.vertex_inputs.size()), maxVertexInputBindings);
  for (const VertexInput& input : state.vertex_inputs) {
    HONE_AT_MOST(input.location + 1.0, maxVertexInputAttributes);
    HONE_AT_MOST(input.stride, maxVertexInputBindingStride);
  }
  if (std::ranges::count(pipeline.stages, VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, &PipelineStage::stage)) {
    HONE_AT_MOST(state.patch_control_points, maxTessellationPatchSize);
  }
}

// These two return the rule that is broken, or nothing.

std::string check_subgroups(const Script& script, const PipelineStage& stage, const ShaderFacts& facts,
                            const runtime::Context& context) {
  const bool is_full = stage.flags & VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
  const bool varies = stage.flags & VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT;
  if (is_full) require(context, "computeFullSubgroups");
  if (varies) require(context, "subgroupSizeControl");
  const std::uint32_t required = required_subgroup_size(script, stage, context);
  if (required && varies) return "VARYING_SIZE excludes REQUIRED_SIZE";
  if (stage.stage != VK_SHADER_STAGE_COMPUTE_BIT) return is_full ? "FULLY_POPULATED needs a compute shader" : "";
  if (required) {
    const auto limits = subgroup_control(context);
    HONE_AT_MOST(std::ceil(invocations_of(facts) / required), maxComputeWorkgroupSubgroups);
  }
  if (!is_full) return {};

  const auto width = static_cast<std::uint32_t>(facts.workgroup_size[0]);
  const std::uint32_t size = required ? required
                             : varies ? subgroup_control(context).maxSubgroupSize
                                      : context.info().subgroup_size;
  if (width % size == 0) return {};
  // Unless the script names the size, an even width suits a device with smaller subgroups.
  if (width % 2 == 0 && size != stage.subgroup_size) {
    throw Unsupported("subgroups whose size divides " + std::to_string(width));
  }
  return "FULLY_POPULATED needs a workgroup whose width is a multiple of the subgroup's size, and " +
         std::to_string(width) + " is no multiple of " + std::to_string(size);
}

std::string check_bound(const Pipeline& pipeline, const ShaderFacts& facts) {
  // A library takes the bindings of the pipeline that links it.
  if (pipeline.ray_tracing.is_library) return {};
  auto unbound = facts.bindings;
  for (const Binding& binding : pipeline.bindings) unbound.erase({binding.set, binding.binding});
  if (unbound.empty()) return {};
  return "it uses set " + std::to_string(unbound.begin()->first) + ", binding " +
         std::to_string(unbound.begin()->second) + ", to which its pipeline binds nothing";
}

// With the libraries that those link, which are declared before them.
std::set<Index> pipelines_that_run(const Script& script) {
  std::set<Index> used;
  for (const Command& command : script.commands) {
    if (const auto* dispatch = std::get_if<Dispatch>(&command.action)) used.insert(dispatch->pipeline);
    if (const auto* draw = std::get_if<Draw>(&command.action)) used.insert(draw->pipeline);
    if (const auto* trace = std::get_if<TraceRays>(&command.action)) used.insert(trace->pipeline);
  }
  for (auto index = static_cast<Index>(script.pipelines.size()); index-- > 0;) {
    const std::vector<Index>& libraries = script.pipelines[index].ray_tracing.libraries;
    if (used.contains(index)) used.insert(libraries.begin(), libraries.end());
  }
  return used;
}

}  // namespace

std::uint32_t required_subgroup_size(const Script& script, const PipelineStage& stage,
                                     const runtime::Context& context) {
  if (stage.subgroup_size == 0) return 0;
  require(context, "subgroupSizeControl");
  const auto control = subgroup_control(context);
  const std::uint32_t size = stage.subgroup_size == smallest_subgroup  ? control.minSubgroupSize
                             : stage.subgroup_size == largest_subgroup ? control.maxSubgroupSize
                                                                       : stage.subgroup_size;
  if (size < control.minSubgroupSize || size > control.maxSubgroupSize ||
      !(control.requiredSubgroupSizeStages & stage.stage)) {
    throw Unsupported("a subgroup size of " + std::to_string(size) + " for shader " +
                      script.shaders[stage.shader].name);
  }
  return size;
}

std::optional<ScriptError> check_limits(const Script& script, std::span<const Module> modules,
                                        const runtime::Context& context) {
  std::optional<ScriptError> invalidity;
  for (const Index index : pipelines_that_run(script)) {
    const Pipeline& pipeline = script.pipelines[index];
    check_descriptors(script, pipeline, context.limits());
    if (pipeline.kind == VK_PIPELINE_BIND_POINT_GRAPHICS) check_graphics(pipeline, context.limits());
    for (const PipelineStage& stage : pipeline.stages) {
      const ShaderFacts facts = read_facts(modules[stage.shader].spirv, stage);
      check_stage(stage.stage, facts, context);
      const Shader& shader = script.shaders[stage.shader];
      for (const std::string& rule : {check_subgroups(script, stage, facts, context), check_bound(pipeline, facts)}) {
        if (!rule.empty() && !invalidity) invalidity.emplace(shader.line, "shader " + shader.name + ": " + rule);
      }
    }
  }
  return invalidity;
}

}  // namespace hone::script
