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
  X(GetPhysicalDeviceProperties2KHR)

#define HONE_DEVICE_COMMANDS(X)             \
  X(CmdSetVertexInputEXT)                   \
  X(CreateComputePipelines)                 \
  X(CreateGraphicsPipelines)                \
  X(CreatePipelineBinariesKHR)              \
  X(CreatePipelineCache)                    \
  X(CreateRayTracingPipelinesKHR)           \
  X(CreateRayTracingPipelinesNV)            \
  X(CreateShaderModule)                     \
  X(CreateShadersEXT)                       \
  X(DestroyDeferredOperationKHR)            \
  X(DestroyDevice)                          \
  X(DestroyShaderModule)                    \
  X(GetPipelineCacheData)                   \
  X(GetPipelineKeyKHR)                      \
  X(GetShaderBinaryDataEXT)                 \
  X(GetShaderModuleCreateInfoIdentifierEXT) \
  X(GetShaderModuleIdentifierEXT)

namespace hone::layer {

class PipelineInputs;

// The next layer's commands, or the driver's. Those that it lacks are null.
#define HONE_DECLARE_COMMAND(name) PFN_vk##name name = nullptr;
struct InstanceCommands {
  void load(VkInstance instance, PFN_vkGetInstanceProcAddr get_address);
  PFN_vkGetInstanceProcAddr GetInstanceProcAddr = nullptr;
  HONE_INSTANCE_COMMANDS(HONE_DECLARE_COMMAND)
};
struct DeviceCommands {
  void load(VkDevice device, PFN_vkGetDeviceProcAddr get_address);
  PFN_vkGetDeviceProcAddr GetDeviceProcAddr = nullptr;
  HONE_DEVICE_COMMANDS(HONE_DECLARE_COMMAND)
};
#undef HONE_DECLARE_COMMAND

struct Instance {
  explicit Instance(Settings chosen);

  [[nodiscard]] bool emulates_int64(VkPhysicalDevice physical_device) const;

  // Mixed into whatever lets an application get compiled code back without its SPIR-V.
  [[nodiscard]] Hash salt(VkPhysicalDevice physical_device) const;

  VkInstance handle = VK_NULL_HANDLE;
  InstanceCommands next;
  const Settings settings;
  const Hash fingerprint;
  Log log;
};

struct Device {
  Device(std::shared_ptr<Instance> parent, VkPhysicalDevice physical_device);

  const std::shared_ptr<Instance> instance;
  VkDevice handle = VK_NULL_HANDLE;
  DeviceCommands next;
  const bool emulates_int64;
  const Hash salt;
  std::uint32_t vertex_location_count = 0;
  Rewriter rewriter;
  // The modules whose code is made for each pipeline. The driver already has the final code of the others.
  HandleMap<VkShaderModule, const Shader> modules_with_variants;
  // What the driver may still read, for a ray tracing pipeline that it builds after the call has returned.
  HandleMap<VkDeferredOperationKHR, PipelineInputs> deferred_inputs;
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
