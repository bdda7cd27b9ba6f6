// The commands that take pipeline create infos.

#include "runtime/layer/deferred_operations.hpp"
#include "runtime/layer/hooks.hpp"
#include "runtime/layer/pipeline_batch.hpp"

namespace hone::layer {
namespace {

template <typename CreateInfo, auto next>
VKAPI_ATTR VkResult VKAPI_CALL create_pipelines(VkDevice handle, VkPipelineCache cache, std::uint32_t count,
                                                const CreateInfo* infos, const VkAllocationCallbacks* allocator,
                                                VkPipeline* pipelines) {
  Device& device = device_of(handle);
  return create_batch(device, device.command_memory(allocator), std::span(infos, count), pipelines,
                      [&](std::uint32_t size, const CreateInfo* rewritten, VkPipeline* out) {
                        return (device.next.*next)(handle, cache, size, rewritten, allocator, out);
                      });
}

VKAPI_ATTR VkResult VKAPI_CALL create_ray_tracing_pipelines(VkDevice handle, VkDeferredOperationKHR operation,
                                                            VkPipelineCache cache, std::uint32_t count,
                                                            const VkRayTracingPipelineCreateInfoKHR* infos,
                                                            const VkAllocationCallbacks* allocator,
                                                            VkPipeline* pipelines) {
  Device& device = device_of(handle);
  // The application keeps what the parameters point to until the operation is complete.
  const auto create = [=, &device](DeferredWork* work) {
    return create_batch(device, device.command_memory(allocator), std::span(infos, count), pipelines,
                        [&](std::uint32_t size, const VkRayTracingPipelineCreateInfoKHR* rewritten, VkPipeline* out) {
                          const auto call_driver = [&](VkDeferredOperationKHR drivers) {
                            return device.next.CreateRayTracingPipelinesKHR(handle, drivers, cache, size, rewritten,
                                                                            allocator, out);
                          };
                          return work ? work->share_with_joiners(call_driver) : call_driver(VK_NULL_HANDLE);
                        });
  };
  if (operation == VK_NULL_HANDLE) return create(nullptr);
  std::fill_n(pipelines, count, VkPipeline{});
  return guarded(device, [&] {
    device.deferred.set(operation, make_in<DeferredWork>(device.memory, device, create));
    return VK_OPERATION_DEFERRED_KHR;
  });
}

// Without a create info this is the global key, which tells the application whether its stored binaries are valid.
VKAPI_ATTR VkResult VKAPI_CALL get_pipeline_key(VkDevice handle, const VkPipelineCreateInfoKHR* info,
                                                VkPipelineBinaryKeyKHR* key) {
  Device& device = device_of(handle);
  return guarded(device, [&] {
    PipelineInputs inputs(device, device.command_memory(nullptr));
    const VkResult result = device.next.GetPipelineKeyKHR(handle, info ? inputs.rewrite_query(info) : nullptr, key);
    if (result == VK_SUCCESS) device.salt.mask({key->key, key->keySize});
    return result;
  });
}

VKAPI_ATTR VkResult VKAPI_CALL create_pipeline_binaries(VkDevice handle, const VkPipelineBinaryCreateInfoKHR* given,
                                                        const VkAllocationCallbacks* allocator,
                                                        VkPipelineBinaryHandlesInfoKHR* binaries) {
  Device& device = device_of(handle);
  return guarded(device, [&] {
    PipelineInputs inputs(device, device.command_memory(allocator));
    VkPipelineBinaryCreateInfoKHR info = *given;
    if (info.pPipelineCreateInfo) info.pPipelineCreateInfo = inputs.rewrite_query(info.pPipelineCreateInfo);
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
      {"vkGetPipelineKeyKHR", get_pipeline_key},
      {"vkCreatePipelineBinariesKHR", create_pipeline_binaries},
  };
  return find_hook(hooks, name);
}

}  // namespace hone::layer
