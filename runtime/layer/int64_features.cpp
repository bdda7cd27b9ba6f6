#include "runtime/layer/int64_features.hpp"

#include <array>
#include <cstddef>
#include <vector>

#include "runtime/layer/hooks.hpp"
#include "runtime/layer/objects.hpp"

namespace hone::layer {
namespace {

// A feature that has no faithful lowering.
struct AtomicFeature {
  VkStructureType structure;
  std::size_t offset;

  [[nodiscard]] const VkBool32* find(const void* chain) const {
    const auto* node = find_structure<std::byte>(chain, structure);
    return node ? reinterpret_cast<const VkBool32*>(node + offset) : nullptr;
  }
};

constexpr std::array atomic_features{
    AtomicFeature{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                  offsetof(VkPhysicalDeviceVulkan12Features, shaderBufferInt64Atomics)},
    AtomicFeature{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                  offsetof(VkPhysicalDeviceVulkan12Features, shaderSharedInt64Atomics)},
    AtomicFeature{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES,
                  offsetof(VkPhysicalDeviceShaderAtomicInt64Features, shaderBufferInt64Atomics)},
    AtomicFeature{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES,
                  offsetof(VkPhysicalDeviceShaderAtomicInt64Features, shaderSharedInt64Atomics)},
    AtomicFeature{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT,
                  offsetof(VkPhysicalDeviceShaderImageAtomicInt64FeaturesEXT, shaderImageInt64Atomics)},
    AtomicFeature{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT,
                  offsetof(VkPhysicalDeviceShaderImageAtomicInt64FeaturesEXT, sparseImageInt64Atomics)},
};

bool is_hidden(const VkExtensionProperties& extension) {
  // Execution graphs take shaders by a route that is still provisional, and that the layer does not lower.
  constexpr std::array<std::string_view, 4> hidden{"VK_KHR_shader_atomic_int64", "VK_EXT_shader_image_atomic_int64",
                                                   "VK_EXT_shader_64bit_indexing", "VK_AMDX_shader_enqueue"};
  return std::ranges::find(hidden, extension.extensionName) != hidden.end();
}

VKAPI_ATTR void VKAPI_CALL get_features(VkPhysicalDevice physical_device, VkPhysicalDeviceFeatures* features) {
  instance_of(physical_device).next.GetPhysicalDeviceFeatures(physical_device, features);
  features->shaderInt64 = VK_TRUE;
}

template <PFN_vkGetPhysicalDeviceFeatures2 InstanceCommands::* next>
VKAPI_ATTR void VKAPI_CALL get_features2(VkPhysicalDevice physical_device, VkPhysicalDeviceFeatures2* features) {
  const Instance& instance = instance_of(physical_device);
  (instance.next.*next)(physical_device, features);
  if (!instance.emulates_int64(physical_device)) return;
  features->features.shaderInt64 = VK_TRUE;
  for (const AtomicFeature& feature : atomic_features) {
    if (const VkBool32* supported = feature.find(features->pNext)) *const_cast<VkBool32*>(supported) = VK_FALSE;
  }
}

VKAPI_ATTR VkResult VKAPI_CALL enumerate_extensions(VkPhysicalDevice physical_device, const char* layer,
                                                    std::uint32_t* count, VkExtensionProperties* out) {
  if (layer && layer == layer_name) return enumerate<VkExtensionProperties>(own_device_extensions, count, out);
  const Instance& instance = instance_of(physical_device);
  const auto next = instance.next.EnumerateDeviceExtensionProperties;
  if ((layer && *layer) || !instance.emulates_int64(physical_device)) return next(physical_device, layer, count, out);

  return guarded(instance.log, [&] {
    std::uint32_t available = 0;
    if (const VkResult result = next(physical_device, layer, &available, nullptr); result < 0) return result;
    std::vector<VkExtensionProperties> extensions(available);
    if (const VkResult result = next(physical_device, layer, &available, extensions.data()); result < 0) return result;
    extensions.resize(available);
    std::erase_if(extensions, is_hidden);
    return enumerate<VkExtensionProperties>(extensions, count, out);
  });
}

}  // namespace

bool requests_int64_atomics(const VkDeviceCreateInfo& info) {
  return std::ranges::any_of(atomic_features, [&](const AtomicFeature& feature) {
    const VkBool32* requested = feature.find(info.pNext);
    return requested && *requested;
  });
}

void remove_int64_feature(VkDeviceCreateInfo& info, Scratch& scratch) {
  if (info.pEnabledFeatures) scratch.make_writable(info.pEnabledFeatures, 1).front().shaderInt64 = VK_FALSE;
  const auto* chained =
      find_structure<VkPhysicalDeviceFeatures2>(info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
  if (!chained || !chained->features.shaderInt64) return;
  // If the chain cannot be changed, a driver that has the feature can still take it as it is.
  if (auto* writable = scratch.make_writable_in_chain(info.pNext, chained)) writable->features.shaderInt64 = VK_FALSE;
}

PFN_vkVoidFunction int64_feature_hook(std::string_view name) {
  const Hook hooks[] = {
      {"vkGetPhysicalDeviceFeatures", get_features},
      {"vkGetPhysicalDeviceFeatures2", get_features2<&InstanceCommands::GetPhysicalDeviceFeatures2>},
      {"vkGetPhysicalDeviceFeatures2KHR", get_features2<&InstanceCommands::GetPhysicalDeviceFeatures2KHR>},
      {"vkEnumerateDeviceExtensionProperties", enumerate_extensions},
  };
  return find_hook(hooks, name);
}

}  // namespace hone::layer
