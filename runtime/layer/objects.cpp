#include "runtime/layer/objects.hpp"

#include <algorithm>

namespace hone::layer {
namespace {

// An application may use Vulkan in its own static destructors, which run after those of a library that it loaded.
template <typename T>
T& never_destroyed() {
  alignas(T) static std::byte storage[sizeof(T)];
  static T* const object = new (storage) T;
  return *object;
}

}  // namespace

#define HONE_LOAD_COMMAND(name) name = reinterpret_cast<PFN_vk##name>(get_address(handle, "vk" #name));

void InstanceCommands::load(VkInstance handle, PFN_vkGetInstanceProcAddr get_address) {
  GetInstanceProcAddr = get_address;
  HONE_INSTANCE_COMMANDS(HONE_LOAD_COMMAND)
}

void DeviceCommands::load(VkDevice handle, PFN_vkGetDeviceProcAddr get_address) {
  GetDeviceProcAddr = get_address;
  HONE_DEVICE_COMMANDS(HONE_LOAD_COMMAND)
}

Instance::Instance(Settings chosen)
    : settings(std::move(chosen)), fingerprint(settings_fingerprint(settings)), log(settings) {}

bool Instance::emulates_int64(VkPhysicalDevice physical_device) const {
  if (std::ranges::find(settings.lower, "int64") != settings.lower.end()) return true;
  VkPhysicalDeviceFeatures features{};
  next.GetPhysicalDeviceFeatures(physical_device, &features);
  return !features.shaderInt64;
}

Hash Instance::salt(VkPhysicalDevice physical_device) const {
  return fingerprint.then(Hash::of(emulates_int64(physical_device) ? "emulated" : "native"));
}

Device::Device(std::shared_ptr<Instance> parent, VkPhysicalDevice physical_device)
    : instance(std::move(parent)),
      emulates_int64(instance->emulates_int64(physical_device)),
      salt(instance->salt(physical_device)),
      rewriter(instance->settings, emulates_int64, instance->log) {
  VkPhysicalDeviceProperties properties{};
  instance->next.GetPhysicalDeviceProperties(physical_device, &properties);
  vertex_location_count = properties.limits.maxVertexInputAttributes;
}

HandleMap<const void*, Instance>& instances() { return never_destroyed<HandleMap<const void*, Instance>>(); }
HandleMap<const void*, Device>& devices() { return never_destroyed<HandleMap<const void*, Device>>(); }

}  // namespace hone::layer
