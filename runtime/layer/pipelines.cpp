// The commands that take pipeline create infos.

#include "runtime/layer/hooks.hpp"
#include "runtime/layer/pipeline_inputs.hpp"

namespace hone::layer {
namespace {

template <typename CreateInfo, auto next>
VKAPI_ATTR VkResult VKAPI_CALL create_pipelines(VkDevice handle, VkPipelineCache cache, std::uint32_t count,
                                                const CreateInfo* infos, const VkAllocationCallbacks* allocator,
                                                VkPipeline* pipelines) {
  Device& device = device_of(handle);
  std::fill_n(pipelines, count, VkPipeline{});
  return guarded(device, [&] {
    PipelineInputs inputs(device);
    return (device.next.*next)(handle, cache, count, inputs.rewrite(infos, count), allocator, pipelines);
  });
}

VKAPI_ATTR VkResult VKAPI_CALL create_ray_tracing_pipelines(VkDevice handle, VkDeferredOperationKHR operation,
                                                            VkPipelineCache cache, std::uint32_t count,
                                                            const VkRayTracingPipelineCreateInfoKHR* infos,
                                                            const VkAllocationCallbacks* allocator,
                                                            VkPipeline* pipelines) {
  Device& device = device_of(handle);
  std::fill_n(pipelines, count, VkPipeline{});
  return guarded(device, [&] {
    const auto inputs = std::make_shared<PipelineInputs>(device);
    infos = inputs->rewrite(infos, count);
    // An operation must have completed before it is used again or destroyed, so either releases its inputs.
    if (operation != VK_NULL_HANDLE) device.deferred_inputs.set(operation, inputs);
    const VkResult result =
        device.next.CreateRayTracingPipelinesKHR(handle, operation, cache, count, infos, allocator, pipelines);
    if (result != VK_OPERATION_DEFERRED_KHR) device.deferred_inputs.take(operation);
    return result;
  });
}

VKAPI_ATTR void VKAPI_CALL destroy_deferred_operation(VkDevice handle, VkDeferredOperationKHR operation,
                                                      const VkAllocationCallbacks* allocator) {
  Device& device = device_of(handle);
  device.deferred_inputs.take(operation);
  device.next.DestroyDeferredOperationKHR(handle, operation, allocator);
}

// Without a create info this is the global key, which tells the application whether its stored binaries are valid.
VKAPI_ATTR VkResult VKAPI_CALL get_pipeline_key(VkDevice handle, const VkPipelineCreateInfoKHR* info,
                                                VkPipelineBinaryKeyKHR* key) {
  Device& device = device_of(handle);
  return guarded(device, [&] {
    PipelineInputs inputs(device);
    const VkResult result = device.next.GetPipelineKeyKHR(handle, info ? inputs.rewrite(info, 1) : nullptr, key);
    if (result == VK_SUCCESS) device.salt.mask({key->key, key->keySize});
    return result;
  });
}

VKAPI_ATTR VkResult VKAPI_CALL create_pipeline_binaries(VkDevice handle, const VkPipelineBinaryCreateInfoKHR* given,
                                                        const VkAllocationCallbacks* allocator,
                                                        VkPipelineBinaryHandlesInfoKHR* binaries) {
  Device& device = device_of(handle);
  return guarded(device, [&] {
    PipelineInputs inputs(device);
    VkPipelineBinaryCreateInfoKHR info = *given;
    if (info.pPipelineCreateInfo) info.pPipelineCreateInfo = inputs.rewrite(info.pPipelineCreateInfo, 1);
    return device.next.CreatePipelineBinariesKHR(handle, &info, allocator, binaries);
  });
}

}  // namespace

PFN_vkVoidFunction pipeline_hook(std::string_view name) {
  const Hook hooks[] = {
      {"vkCreateComputePipelines",
       create_pipelines<VkComputePipelineCreateInfo, &DeviceCommands::CreateComputePipelines>},
      {"vkCreateGraphicsPipelines",
       create_pipelines<VkGraphicsPipelineCreateInfo, &DeviceCommands::CreateGraphicsPipelines>},
      {"vkCreateRayTracingPipelinesNV",
       create_pipelines<VkRayTracingPipelineCreateInfoNV, &DeviceCommands::CreateRayTracingPipelinesNV>},
      {"vkCreateRayTracingPipelinesKHR", create_ray_tracing_pipelines},
      {"vkDestroyDeferredOperationKHR", destroy_deferred_operation},
      {"vkGetPipelineKeyKHR", get_pipeline_key},
      {"vkCreatePipelineBinariesKHR", create_pipeline_binaries},
  };
  return find_hook(hooks, name);
}

}  // namespace hone::layer
