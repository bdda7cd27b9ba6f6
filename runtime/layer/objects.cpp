#include "runtime/layer/objects.hpp"

#include <algorithm>

#include "base/paths.hpp"
#include "runtime/layer/emulated_features.hpp"
#include "runtime/layer/replacements.hpp"

namespace hone::layer {
namespace {

// An application may use Vulkan in its own static destructors, which run after those of a library that it loaded.
template <typename T>
T& never_destroyed() {
  alignas(T) static std::byte storage[sizeof(T)];
  static T* const object = new (storage) T;
  return *object;
}

template <typename CreateInfo>
bool enables(const CreateInfo& info, std::string_view extension) {
  return std::ranges::count(std::span(info.ppEnabledExtensionNames, info.enabledExtensionCount), extension) != 0;
}

}  // namespace

#define HONE_LOAD_COMMAND(name) name = reinterpret_cast<decltype(name)>(get_address(handle, "vk" #name));
#define HONE_LOAD_BOTH(name) HONE_LOAD_COMMAND(name) HONE_LOAD_COMMAND(name##KHR)

void InstanceCommands::load(VkInstance handle, PFN_vkGetInstanceProcAddr get_address) {
  GetInstanceProcAddr = get_address;
  HONE_INSTANCE_COMMANDS(HONE_LOAD_COMMAND)
}

void DeviceCommands::load(VkDevice handle, PFN_vkGetDeviceProcAddr get_address) {
  GetDeviceProcAddr = get_address;
  HONE_DEVICE_COMMANDS(HONE_LOAD_COMMAND)
  HONE_PROMOTED_DEVICE_COMMANDS(HONE_LOAD_BOTH)
}

Instance::Instance(Settings chosen, const HostMemory& instance_memory)
    : memory(instance_memory),
      settings(std::move(chosen)),
      fingerprint(settings_fingerprint(settings).then(hash_of_replacements(base::to_path(settings.replace_dir)))),
      log(settings),
      disk_cache(settings, log),
      dumps(settings, log) {}

void Instance::connect(VkInstance created, PFN_vkGetInstanceProcAddr get_address, const VkInstanceCreateInfo& info) {
  next.load(created, get_address);
  if (info.pApplicationInfo && info.pApplicationInfo->apiVersion >= VK_API_VERSION_1_1) {
    get_features2 = next.GetPhysicalDeviceFeatures2;
    get_properties2 = next.GetPhysicalDeviceProperties2;
  } else if (enables(info, VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME)) {
    get_features2 = next.GetPhysicalDeviceFeatures2KHR;
    get_properties2 = next.GetPhysicalDeviceProperties2KHR;
  }
}

TypeFeatures Instance::emulated(VkPhysicalDevice physical_device) const {
  return spirv::features_lowered_by(settings.lower) | missing_features(*this, physical_device, settings.emulate);
}

std::string_view Instance::tuning(VkPhysicalDevice physical_device) const {
  if (settings.tune != "auto") return settings.tune;
  VkPhysicalDeviceDriverProperties driver{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
  VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &driver};
  if (get_properties2) get_properties2(physical_device, &properties);
  if (driver.driverID == VK_DRIVER_ID_MESA_RADV) return "radv";
  return driver.driverID == VK_DRIVER_ID_INTEL_OPEN_SOURCE_MESA ? "anv" : "none";
}

Hash Instance::salt(VkPhysicalDevice physical_device) const {
  return fingerprint.then(Hash::of(std::to_string(emulated(physical_device)))).then(Hash::of(tuning(physical_device)));
}

Device::Device(std::shared_ptr<Instance> parent, VkPhysicalDevice physical_device, const VkDeviceCreateInfo& info,
               const HostMemory& device_memory)
    : instance(std::move(parent)),
      memory(device_memory),
      emulated(instance->emulated(physical_device)),
      uses_identifiers(enables(info, VK_EXT_SHADER_MODULE_IDENTIFIER_EXTENSION_NAME)),
      salt(instance->salt(physical_device)),
      rewriter(instance->settings, emulated, instance->tuning(physical_device), instance->log, instance->disk_cache,
               instance->dumps, memory) {
  VkPhysicalDeviceProperties properties{};
  instance->next.GetPhysicalDeviceProperties(physical_device, &properties);
  vertex_location_count = properties.limits.maxVertexInputAttributes;
}

std::shared_ptr<const Shader> Device::load(const void* code, std::size_t size, const HostMemory& owner) {
  std::shared_ptr<const Shader> shader = rewriter.load(code, size, owner);
  if (uses_identifiers && shader->outline().has_variants()) rewriter.remember(*shader);
  return shader;
}

HandleMap<const void*, Instance>& instances() { return never_destroyed<HandleMap<const void*, Instance>>(); }
HandleMap<const void*, Device>& devices() { return never_destroyed<HandleMap<const void*, Device>>(); }

}  // namespace hone::layer
