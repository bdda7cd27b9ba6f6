#include "runtime/script/execute/ray_tracing.hpp"

#include "runtime/script/execute/requirements.hpp"

namespace hone::script {

using runtime::count_of;

VkPipeline RayTracer::pipeline(Index index, VkPipelineLayout layout) {
  VkPipeline& handle = pipelines_[{index, layout}];
  if (handle) return handle;
  const Pipeline& source = session_.script.pipelines[index];
  const RayTracingState& state = source.ray_tracing;
  const bool links = state.is_library || !state.libraries.empty();
  if (links) require(session_.context, "VK_KHR_pipeline_library");
  std::vector<VkPipeline> libraries(state.libraries.size());
  for (std::size_t i = 0; i < libraries.size(); ++i) libraries[i] = pipeline(state.libraries[i], layout);

  const std::vector<VkPipelineShaderStageCreateInfo> stages = session_.create_stages(source);
  const VkPipelineLibraryCreateInfoKHR linked{.sType = VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
                                              .libraryCount = count_of(libraries),
                                              .pLibraries = libraries.data()};
  const VkRayTracingPipelineInterfaceCreateInfoKHR interface{
      .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_INTERFACE_CREATE_INFO_KHR,
      .maxPipelineRayPayloadSize = state.max_payload_size,
      .maxPipelineRayHitAttributeSize = state.max_attribute_size};
  const VkRayTracingPipelineCreateInfoKHR info{
      .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
      .flags = state.is_library ? VkFlags{VK_PIPELINE_CREATE_LIBRARY_BIT_KHR} : 0,
      .stageCount = count_of(stages),
      .pStages = stages.data(),
      .groupCount = count_of(state.groups),
      .pGroups = state.groups.data(),
      .maxPipelineRayRecursionDepth = state.max_recursion_depth,
      .pLibraryInfo = links ? &linked : nullptr,
      .pLibraryInterface = links ? &interface : nullptr,
      .layout = layout};
  runtime::check(HONE_LOAD(session_.context, vkCreateRayTracingPipelinesKHR)(
                     session_.context.device(), VK_NULL_HANDLE, VK_NULL_HANDLE, 1, &info, nullptr, &handle),
                 "create the ray tracing pipeline");
  return session_.objects.own(handle, vkDestroyPipeline);
}

void RayTracer::trace(const TraceRays& trace) {
  runtime::Context& context = session_.context;
  require(context, "rayTracingPipeline");
  const auto limits = runtime::query_properties<VkPhysicalDeviceRayTracingPipelinePropertiesKHR>(
      context.physical(), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_PROPERTIES_KHR);
  const std::uint32_t depth = session_.script.pipelines[trace.pipeline].ray_tracing.max_recursion_depth;
  if (depth > limits.maxRayRecursionDepth) throw Unsupported("a ray recursion depth of " + std::to_string(depth));
  const std::uint32_t attributes = session_.script.pipelines[trace.pipeline].ray_tracing.max_attribute_size;
  if (attributes > limits.maxRayHitAttributeSize)
    throw Unsupported(std::to_string(attributes) + " bytes of hit attributes");
  if (1.0 * trace.size[0] * trace.size[1] * trace.size[2] > limits.maxRayDispatchInvocationCount) {
    throw Unsupported("more than " + std::to_string(limits.maxRayDispatchInvocationCount) + " rays at once");
  }
  const runtime::Bindings& bindings = session_.prepare_bindings(trace.pipeline);
  VkPipeline handle = pipeline(trace.pipeline, bindings.layout);

  runtime::Objects temporaries(context);
  const std::size_t stride = round_up(limits.shaderGroupHandleSize, limits.shaderGroupHandleAlignment);
  std::array<VkStridedDeviceAddressRegionKHR, 4> regions{};
  for (std::size_t kind = 0; kind < regions.size(); ++kind) {
    const std::vector<std::uint32_t>& groups = trace.tables[kind];
    if (groups.empty()) continue;
    const runtime::MappedBuffer table = temporaries.buffer(groups.size() * stride + limits.shaderGroupBaseAlignment,
                                                           VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR);
    regions[kind] = {round_up(table.address, limits.shaderGroupBaseAlignment), stride, groups.size() * stride};
    std::byte* entry = table.bytes.data() + (regions[kind].deviceAddress - table.address);
    for (const std::uint32_t group : groups) {
      runtime::check(HONE_LOAD(context, vkGetRayTracingShaderGroupHandlesKHR)(context.device(), handle, group, 1,
                                                                              limits.shaderGroupHandleSize, entry),
                     "get a shader group's handle");
      entry += stride;
    }
  }
  regions[0].size = stride;  // only one shader generates rays

  session_.submit_run([&](VkCommandBuffer commands) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, handle);
    bindings.bind(commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR);
    HONE_LOAD(context, vkCmdTraceRaysKHR)(commands, &regions[0], &regions[1], &regions[2], &regions[3], trace.size[0],
                                          trace.size[1], trace.size[2]);
  });
}

}  // namespace hone::script
