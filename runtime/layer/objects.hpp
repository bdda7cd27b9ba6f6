// The layer's state for each VkInstance and VkDevice.
#pragma once

#include <memory>
#include <new>

#include "runtime/layer/handle_map.hpp"
#include "runtime/layer/loader.hpp"
#include "runtime/layer/log.hpp"
#include "runtime/layer/rewriter.hpp"
#include "runtime/layer/settings.hpp"

#define HONE_INSTANCE_COMMANDS(X)          \
  X(DestroyInstance)                       \
  X(EnumerateDeviceExtensionProperties)    \
  X(GetPhysicalDeviceFeatures)             \
  X(GetPhysicalDeviceFeatures2)            \
  X(GetPhysicalDeviceFeatures2KHR)         \
  X(GetPhysicalDeviceFormatProperties)     \
  X(GetPhysicalDeviceFormatProperties2)    \
  X(GetPhysicalDeviceFormatProperties2KHR) \
  X(GetPhysicalDeviceProperties)           \
  X(GetPhysicalDeviceProperties2)          \
  X(GetPhysicalDeviceProperties2KHR)       \
  X(GetPhysicalDeviceToolProperties)       \
  X(GetPhysicalDeviceToolPropertiesEXT)

#define HONE_DEVICE_COMMANDS(X)             \
  X(CmdSetVertexInputEXT)                   \
  X(CreateComputePipelines)                 \
  X(CreateDeferredOperationKHR)             \
  X(CreateGraphicsPipelines)                \
  X(CreatePipelineBinariesKHR)              \
  X(CreatePipelineCache)                    \
  X(CreateRayTracingPipelinesKHR)           \
  X(CreateRayTracingPipelinesNV)            \
  X(CreateShaderModule)                     \
  X(CreateShadersEXT)                       \
  X(DeferredOperationJoinKHR)               \
  X(DestroyDeferredOperationKHR)            \
  X(DestroyDevice)                          \
  X(DestroyShaderModule)                    \
  X(GetDeferredOperationMaxConcurrencyKHR)  \
  X(GetDeferredOperationResultKHR)          \
  X(GetPipelineCacheData)                   \
  X(GetPipelineKeyKHR)                      \
  X(GetShaderBinaryDataEXT)                 \
  X(GetShaderModuleCreateInfoIdentifierEXT) \
  X(GetShaderModuleIdentifierEXT)           \
  X(CreateBuffer)                           \
  X(UpdateDescriptorSets)

// Each has the type of its KHR form, since older headers lack the other.
#define HONE_PROMOTED_DEVICE_COMMANDS(X) \
  X(CmdPushDescriptorSet)                \
  X(CmdPushDescriptorSetWithTemplate)    \
  X(CreateDescriptorUpdateTemplate)      \
  X(DestroyDescriptorUpdateTemplate)     \
  X(GetDeviceBufferMemoryRequirements)   \
  X(UpdateDescriptorSetWithTemplate)

namespace hone::layer {

class DeferredWork;
using TemplateEntries = std::vector<VkDescriptorUpdateTemplateEntry>;

// The next layer's commands, or the driver's. Those that it lacks are null.
#define HONE_DECLARE_COMMAND(name) PFN_vk##name name = nullptr;
#define HONE_DECLARE_BOTH(name) PFN_vk##name##KHR name = nullptr, name##KHR = nullptr;
struct InstanceCommands {
  void load(VkInstance instance, PFN_vkGetInstanceProcAddr get_address);
  PFN_vkGetInstanceProcAddr GetInstanceProcAddr = nullptr;
  HONE_INSTANCE_COMMANDS(HONE_DECLARE_COMMAND)
};
struct DeviceCommands {
  void load(VkDevice device, PFN_vkGetDeviceProcAddr get_address);
  PFN_vkGetDeviceProcAddr GetDeviceProcAddr = nullptr;
  HONE_DEVICE_COMMANDS(HONE_DECLARE_COMMAND)
  HONE_PROMOTED_DEVICE_COMMANDS(HONE_DECLARE_BOTH)
};
#undef HONE_DECLARE_COMMAND
#undef HONE_DECLARE_BOTH

struct Instance {
  Instance(Settings chosen, const HostMemory& instance_memory);

  // Finds the next layer's commands, once it has made the instance.
  void connect(VkInstance created, PFN_vkGetInstanceProcAddr get_address, const VkInstanceCreateInfo& info);

  // What the settings have the layer provide in the driver's place.
  [[nodiscard]] TypeFeatures emulated(VkPhysicalDevice physical_device) const;
  // For Options::tune.
  [[nodiscard]] std::string_view tuning(VkPhysicalDevice physical_device) const;

  // Mixed into whatever lets an application get compiled code back without its SPIR-V.
  [[nodiscard]] Hash salt(VkPhysicalDevice physical_device) const;

  VkInstance handle = VK_NULL_HANDLE;
  InstanceCommands next;
  // The forms that the instance's version and extensions allow; null if they allow none.
  PFN_vkGetPhysicalDeviceFeatures2 get_features2 = nullptr;
  PFN_vkGetPhysicalDeviceProperties2 get_properties2 = nullptr;
  const HostMemory memory;
  const Settings settings;
  const Hash fingerprint;
  Log log;
  DiskCache disk_cache;
  Dumps dumps;
};

struct Device {
  Device(std::shared_ptr<Instance> parent, VkPhysicalDevice physical_device, const VkDeviceCreateInfo& info,
         const HostMemory& device_memory);

  // For what lives as long as one call, which may have brought an allocator.
  [[nodiscard]] HostMemory command_memory(const VkAllocationCallbacks* allocator) const {
    return memory.within(VK_SYSTEM_ALLOCATION_SCOPE_COMMAND, allocator);
  }

  [[nodiscard]] bool emulates_vertex_formats() const {
    return emulated & (spirv::feature::int64 | spirv::feature::float64);
  }
  [[nodiscard]] bool grows_buffers() const { return emulated & spirv::feature::narrow_storage; }

  // Takes in a module that the application may later name by its identifier alone.
  [[nodiscard]] std::shared_ptr<const Shader> load(const void* code, std::size_t size, const HostMemory& owner);

  const std::shared_ptr<Instance> instance;
  VkDevice handle = VK_NULL_HANDLE;
  DeviceCommands next;
  const HostMemory memory;
  const TypeFeatures emulated;
  const bool uses_identifiers;
  const Hash salt;
  std::uint32_t vertex_location_count = 0;
  Rewriter rewriter;
  // The modules of which a pipeline may need other code than the driver's module has.
  HandleMap<VkShaderModule, const Shader> modules;
  // The operations whose latest command the layer deferred.
  HandleMap<VkDeferredOperationKHR, DeferredWork> deferred;
  // Only while grows_buffers().
  HandleMap<VkDescriptorUpdateTemplate, const TemplateEntries> templates;
};

// Both are keyed by dispatch_key().
HandleMap<const void*, Instance>& instances();
HandleMap<const void*, Device>& devices();

// Vulkan keeps an object alive during every call on it or on its children, so a reference is safe.
inline Instance& instance_of(const void* handle) { return *instances().find(dispatch_key(handle)); }
inline Device& device_of(const void* handle) { return *devices().find(dispatch_key(handle)); }

// Runs the body of a command. An exception becomes that one call's error.
template <typename Body>
VkResult guarded(const Log& log, Body body) noexcept {
  try {
    return body();
  } catch (const std::bad_alloc&) {
    return VK_ERROR_OUT_OF_HOST_MEMORY;
  } catch (const std::exception& error) {
    log.write(LogLevel::error, error.what());
    return VK_ERROR_UNKNOWN;
  }
}

template <typename Body>
VkResult guarded(const Device& device, Body body) noexcept {
  return guarded(device.instance->log, body);
}

}  // namespace hone::layer
