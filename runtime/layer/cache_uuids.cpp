// The UUIDs by which an application tells whether its stored code is still valid. Each is masked with the salt, so
// that other settings look like another driver. The same queries report what emulation changes.

#include <cstddef>
#include <cstring>

#include "runtime/layer/emulated_features.hpp"
#include "runtime/layer/hooks.hpp"
#include "runtime/layer/objects.hpp"
#include "runtime/layer/structures.hpp"

namespace hone::layer {
namespace {

VKAPI_ATTR void VKAPI_CALL get_properties(VkPhysicalDevice physical_device, VkPhysicalDeviceProperties* properties) {
  const Instance& instance = instance_of(physical_device);
  instance.next.GetPhysicalDeviceProperties(physical_device, properties);
  align_buffers(instance.emulated(physical_device), properties->limits);
  instance.salt(physical_device).mask(properties->pipelineCacheUUID);
}

template <PFN_vkGetPhysicalDeviceProperties2 InstanceCommands::* next>
VKAPI_ATTR void VKAPI_CALL get_properties2(VkPhysicalDevice physical_device, VkPhysicalDeviceProperties2* properties) {
  const Instance& instance = instance_of(physical_device);
  (instance.next.*next)(physical_device, properties);
  const TypeFeatures emulated = instance.emulated(physical_device);
  align_buffers(emulated, properties->properties.limits);
  offer_float_controls(emulated, properties);
  const Hash salt = instance.salt(physical_device);
  salt.mask(properties->properties.pipelineCacheUUID);
  if (auto* identifiers = find_output<VkPhysicalDeviceShaderModuleIdentifierPropertiesEXT>(
          properties->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_PROPERTIES_EXT)) {
    salt.mask(identifiers->shaderModuleIdentifierAlgorithmUUID);
  }
  if (auto* objects = find_output<VkPhysicalDeviceShaderObjectPropertiesEXT>(
          properties->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_PROPERTIES_EXT)) {
    salt.mask(objects->shaderBinaryUUID);
  }
}

void mask_cache_header(const Device& device, std::span<std::uint8_t> data) {
  if (data.size() < sizeof(VkPipelineCacheHeaderVersionOne)) return;
  // Other headers, such as that of a data graph built offline, have no UUID.
  std::uint32_t version = 0;
  std::memcpy(&version, &data[offsetof(VkPipelineCacheHeaderVersionOne, headerVersion)], sizeof version);
  if (version != VK_PIPELINE_CACHE_HEADER_VERSION_ONE) return;
  device.salt.mask(data.subspan(offsetof(VkPipelineCacheHeaderVersionOne, pipelineCacheUUID), VK_UUID_SIZE));
}

VKAPI_ATTR VkResult VKAPI_CALL get_cache_data(VkDevice handle, VkPipelineCache cache, std::size_t* size, void* data) {
  const Device& device = device_of(handle);
  const VkResult result = device.next.GetPipelineCacheData(handle, cache, size, data);
  if (data && result >= 0) mask_cache_header(device, {static_cast<std::uint8_t*>(data), *size});
  return result;
}

// Data from under other settings unmasks to a UUID that is not the driver's, and the driver starts empty.
VKAPI_ATTR VkResult VKAPI_CALL create_cache(VkDevice handle, const VkPipelineCacheCreateInfo* given,
                                            const VkAllocationCallbacks* allocator, VkPipelineCache* cache) {
  const Device& device = device_of(handle);
  return guarded(device, [&] {
    VkPipelineCacheCreateInfo info = *given;
    const auto* stored = static_cast<const std::uint8_t*>(info.pInitialData);
    HostVector<std::uint8_t> data(stored, stored + info.initialDataSize, device.command_memory(allocator));
    mask_cache_header(device, data);
    info.pInitialData = data.data();
    return device.next.CreatePipelineCache(handle, &info, allocator, cache);
  });
}

}  // namespace

PFN_vkVoidFunction cache_uuid_hook(std::string_view name) {
  const Hook hooks[] = {
      {"vkGetPhysicalDeviceProperties", get_properties},
      {"vkGetPhysicalDeviceProperties2", get_properties2<&InstanceCommands::GetPhysicalDeviceProperties2>},
      {"vkGetPhysicalDeviceProperties2KHR", get_properties2<&InstanceCommands::GetPhysicalDeviceProperties2KHR>},
  };
  return find_hook(hooks, name);
}

PFN_vkVoidFunction pipeline_cache_hook(std::string_view name) {
  const Hook hooks[] = {{"vkCreatePipelineCache", create_cache}, {"vkGetPipelineCacheData", get_cache_data}};
  return find_hook(hooks, name);
}

}  // namespace hone::layer
