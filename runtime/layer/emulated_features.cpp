#include "runtime/layer/emulated_features.hpp"

#include <cstddef>
#include <vector>

#include "runtime/layer/hooks.hpp"

namespace hone::layer {
namespace {

using namespace spirv::feature;

// A VkBool32 in a structure, and the emulated features that decide it.
struct Flag {
  TypeFeatures features;
  const char* name;
  VkStructureType structure;
  std::size_t offset;

  [[nodiscard]] VkBool32& in(const void* node) const {
    return *reinterpret_cast<VkBool32*>(static_cast<std::byte*>(const_cast<void*>(node)) + offset);
  }
  [[nodiscard]] bool is_set_in(const void* chain) const {
    const void* node = find_structure<void>(chain, structure);
    return node && in(node);
  }
};

#define HONE_FLAG(features, type, Structure, member) \
  Flag { features, #member, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type, offsetof(VkPhysicalDevice##Structure, member) }
#define HONE_1_0(features, member)                                   \
  Flag {                                                             \
    features, #member, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, \
        core_offset + offsetof(VkPhysicalDeviceFeatures, member)     \
  }
// In an extension's structure, and in that of the version that took it in.
#define HONE_1_1(features, type, Structure, member) \
  HONE_FLAG(features, type, Structure, member), HONE_FLAG(features, VULKAN_1_1_FEATURES, Vulkan11Features, member)
#define HONE_1_2(features, type, Structure, member) \
  HONE_FLAG(features, type, Structure, member), HONE_FLAG(features, VULKAN_1_2_FEATURES, Vulkan12Features, member)
#define HONE_FLOAT_CONTROL_OF(features, member)                                    \
  HONE_FLAG(features, FLOAT_CONTROLS_PROPERTIES, FloatControlsProperties, member), \
      HONE_FLAG(features, VULKAN_1_2_PROPERTIES, Vulkan12Properties, member)
#define HONE_FLOAT_CONTROL(control) \
  HONE_FLOAT_CONTROL_OF(float64, shader##control##Float64), HONE_FLOAT_CONTROL_OF(float16, shader##control##Float16)
#define HONE_FLOAT_ATOMIC(features, member) \
  HONE_FLAG(features, SHADER_ATOMIC_FLOAT_FEATURES_EXT, ShaderAtomicFloatFeaturesEXT, member)
#define HONE_FLOAT_ATOMIC_2(features, member) \
  HONE_FLAG(features, SHADER_ATOMIC_FLOAT_2_FEATURES_EXT, ShaderAtomicFloat2FeaturesEXT, member)

constexpr std::size_t core_offset = offsetof(VkPhysicalDeviceFeatures2, features);

constexpr Flag offered_features[] = {
    HONE_1_0(int64, shaderInt64),
    HONE_1_0(float64, shaderFloat64),
    HONE_1_0(int16, shaderInt16),
    HONE_1_2(float16, SHADER_FLOAT16_INT8_FEATURES, ShaderFloat16Int8Features, shaderFloat16),
    HONE_1_2(int8, SHADER_FLOAT16_INT8_FEATURES, ShaderFloat16Int8Features, shaderInt8),
    HONE_1_1(storage_buffer16, 16BIT_STORAGE_FEATURES, 16BitStorageFeatures, storageBuffer16BitAccess),
    HONE_1_1(uniform16, 16BIT_STORAGE_FEATURES, 16BitStorageFeatures, uniformAndStorageBuffer16BitAccess),
    HONE_1_1(push_constant16, 16BIT_STORAGE_FEATURES, 16BitStorageFeatures, storagePushConstant16),
    HONE_1_1(input_output16, 16BIT_STORAGE_FEATURES, 16BitStorageFeatures, storageInputOutput16),
    HONE_1_2(storage_buffer8, 8BIT_STORAGE_FEATURES, 8BitStorageFeatures, storageBuffer8BitAccess),
    HONE_1_2(uniform8, 8BIT_STORAGE_FEATURES, 8BitStorageFeatures, uniformAndStorageBuffer8BitAccess),
    HONE_1_2(push_constant8, 8BIT_STORAGE_FEATURES, 8BitStorageFeatures, storagePushConstant8),
};

constexpr Flag offered_properties[] = {
    HONE_FLOAT_CONTROL_OF(float64, shaderSignedZeroInfNanPreserveFloat64),
    HONE_FLOAT_CONTROL(DenormPreserve),
    HONE_FLOAT_CONTROL(DenormFlushToZero),
    HONE_FLOAT_CONTROL(RoundingModeRTE),
    HONE_FLOAT_CONTROL(RoundingModeRTZ),
};

// Emulated halves keep their infinities and signed zeros only where the floats that stand for them do.
constexpr Flag preserved_halves[] = {HONE_FLOAT_CONTROL_OF(float16, shaderSignedZeroInfNanPreserveFloat16)};
constexpr Flag preserved_singles[] = {HONE_FLOAT_CONTROL_OF(0, shaderSignedZeroInfNanPreserveFloat32)};

// These have no faithful lowering.
constexpr TypeFeatures halves_in_memory = float16 | storage_buffer16;
constexpr Flag hidden_features[] = {
    HONE_1_2(int64, SHADER_ATOMIC_INT64_FEATURES, ShaderAtomicInt64Features, shaderBufferInt64Atomics),
    HONE_1_2(int64, SHADER_ATOMIC_INT64_FEATURES, ShaderAtomicInt64Features, shaderSharedInt64Atomics),
    HONE_FLAG(int64, SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT, ShaderImageAtomicInt64FeaturesEXT,
              shaderImageInt64Atomics),
    HONE_FLAG(int64, SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT, ShaderImageAtomicInt64FeaturesEXT,
              sparseImageInt64Atomics),
    HONE_FLOAT_ATOMIC(float64, shaderBufferFloat64Atomics),
    HONE_FLOAT_ATOMIC(float64, shaderBufferFloat64AtomicAdd),
    HONE_FLOAT_ATOMIC(float64, shaderSharedFloat64Atomics),
    HONE_FLOAT_ATOMIC(float64, shaderSharedFloat64AtomicAdd),
    HONE_FLOAT_ATOMIC_2(float64, shaderBufferFloat64AtomicMinMax),
    HONE_FLOAT_ATOMIC_2(float64, shaderSharedFloat64AtomicMinMax),
    HONE_FLOAT_ATOMIC_2(halves_in_memory, shaderBufferFloat16Atomics),
    HONE_FLOAT_ATOMIC_2(halves_in_memory, shaderBufferFloat16AtomicAdd),
    HONE_FLOAT_ATOMIC_2(halves_in_memory, shaderBufferFloat16AtomicMinMax),
    HONE_FLOAT_ATOMIC_2(halves_in_memory, shaderSharedFloat16Atomics),
    HONE_FLOAT_ATOMIC_2(halves_in_memory, shaderSharedFloat16AtomicAdd),
    HONE_FLOAT_ATOMIC_2(halves_in_memory, shaderSharedFloat16AtomicMinMax),
};

constexpr std::pair<TypeFeatures, std::string_view> hidden_extensions[] = {
    {int64, "VK_KHR_shader_atomic_int64"},
    {int64, "VK_EXT_shader_image_atomic_int64"},
    {int64, "VK_EXT_shader_64bit_indexing"},
    {halves_in_memory, "VK_KHR_cooperative_matrix"},
    {halves_in_memory, "VK_NV_cooperative_matrix"},
    {halves_in_memory, "VK_NV_cooperative_matrix2"},
    {halves_in_memory, "VK_NV_cooperative_vector"},
    {halves_in_memory, "VK_NV_shader_atomic_float16_vector"},
    // Execution graphs take shaders by a route that is still provisional, and that the layer does not lower.
    {all, "VK_AMDX_shader_enqueue"},
};

void set_flags(std::span<const Flag> flags, TypeFeatures emulated, void* chain, VkBool32 value) {
  for (const Flag& flag : flags)
    if (const void* node = find_structure<void>(chain, flag.structure); node && (flag.features & emulated))
      flag.in(node) = value;
}

void set_core_features(TypeFeatures emulated, VkPhysicalDeviceFeatures& features, VkBool32 value) {
  VkPhysicalDeviceFeatures2 chain{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, nullptr, features};
  for (const Flag& flag : offered_features)
    if (flag.structure == chain.sType && (flag.features & emulated)) flag.in(&chain) = value;
  features = chain.features;
}

VkResult read_driver_extensions(const Instance& instance, VkPhysicalDevice physical_device,
                                std::vector<VkExtensionProperties>& extensions) {
  const auto next = instance.next.EnumerateDeviceExtensionProperties;
  std::uint32_t count = 0;
  if (const VkResult result = next(physical_device, nullptr, &count, nullptr); result < 0) return result;
  extensions.resize(count);
  const VkResult result = next(physical_device, nullptr, &count, extensions.data());
  extensions.resize(count);
  return result;
}

// Those that come with the emulated features, and that the driver does not list.
std::vector<std::string_view> added_extensions(TypeFeatures emulated, std::span<const VkExtensionProperties> listed) {
  std::vector<std::string_view> added;
  for (const spirv::TypeFeature& feature : spirv::type_features()) {
    const auto is_same = [&](const VkExtensionProperties& other) { return other.extensionName == feature.extension; };
    if ((feature.bit & emulated) && !feature.extension.empty() && std::ranges::none_of(listed, is_same) &&
        !std::ranges::count(added, feature.extension))
      added.push_back(feature.extension);
  }
  return added;
}

VKAPI_ATTR void VKAPI_CALL get_features(VkPhysicalDevice physical_device, VkPhysicalDeviceFeatures* features) {
  const Instance& instance = instance_of(physical_device);
  instance.next.GetPhysicalDeviceFeatures(physical_device, features);
  set_core_features(instance.emulated(physical_device), *features, VK_TRUE);
}

template <PFN_vkGetPhysicalDeviceFeatures2 InstanceCommands::* next>
VKAPI_ATTR void VKAPI_CALL get_features2(VkPhysicalDevice physical_device, VkPhysicalDeviceFeatures2* features) {
  const Instance& instance = instance_of(physical_device);
  (instance.next.*next)(physical_device, features);
  const TypeFeatures emulated = instance.emulated(physical_device);
  set_flags(offered_features, emulated, features, VK_TRUE);
  set_flags(hidden_features, emulated, features, VK_FALSE);
}

VKAPI_ATTR VkResult VKAPI_CALL enumerate_extensions(VkPhysicalDevice physical_device, const char* layer,
                                                    std::uint32_t* count, VkExtensionProperties* out) {
  if (layer && layer == layer_name) return enumerate<VkExtensionProperties>(own_device_extensions, count, out);
  const Instance& instance = instance_of(physical_device);
  const TypeFeatures emulated = layer && *layer ? 0 : instance.emulated(physical_device);
  if (!emulated) return instance.next.EnumerateDeviceExtensionProperties(physical_device, layer, count, out);

  return guarded(instance.log, [&] {
    std::vector<VkExtensionProperties> extensions;
    if (const VkResult result = read_driver_extensions(instance, physical_device, extensions); result < 0)
      return result;
    for (const std::string_view name : added_extensions(emulated, extensions))
      name.copy(extensions.emplace_back(VkExtensionProperties{{}, 1}).extensionName, name.size());
    std::erase_if(extensions, [&](const VkExtensionProperties& extension) {
      return std::ranges::any_of(hidden_extensions, [&](const auto& hidden) {
        return (hidden.first & emulated) && hidden.second == extension.extensionName;
      });
    });
    return enumerate<VkExtensionProperties>(extensions, count, out);
  });
}

}  // namespace

TypeFeatures missing_features(const Instance& instance, VkPhysicalDevice physical_device, TypeFeatures wanted) {
  constexpr TypeFeatures core = int64 | float64 | int16;
  // A driver leaves a structure that it does not know as it is.
  VkPhysicalDevice8BitStorageFeatures bytes{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES};
  VkPhysicalDevice16BitStorageFeatures shorts{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES, &bytes};
  VkPhysicalDeviceShaderFloat16Int8Features arithmetic{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES,
                                                       &shorts};
  VkPhysicalDeviceFeatures2 chain{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &arithmetic};
  // An application that cannot ask for the others cannot have them.
  if (!instance.get_features2) wanted &= core;
  if (wanted & ~core)
    instance.get_features2(physical_device, &chain);
  else
    instance.next.GetPhysicalDeviceFeatures(physical_device, &chain.features);
  for (const Flag& flag : offered_features)
    if (flag.is_set_in(&chain)) wanted &= ~flag.features;
  return wanted;
}

void offer_float_controls(TypeFeatures emulated, void* chain) {
  set_flags(offered_properties, emulated, chain, VK_TRUE);
  const auto is_set = [&](const Flag& flag) { return flag.is_set_in(chain); };
  set_flags(preserved_halves, emulated, chain, std::ranges::any_of(preserved_singles, is_set));
}

void align_buffers(TypeFeatures emulated, VkPhysicalDeviceLimits& limits) {
  if (!(emulated & narrow_storage)) return;
  for (VkDeviceSize* alignment : {&limits.minStorageBufferOffsetAlignment, &limits.minUniformBufferOffsetAlignment})
    *alignment = std::max<VkDeviceSize>(*alignment, sizeof(std::uint32_t));
}

const char* find_hidden_feature(const VkDeviceCreateInfo& info, TypeFeatures emulated) {
  for (const Flag& flag : hidden_features)
    if ((flag.features & emulated) && flag.is_set_in(info.pNext)) return flag.name;
  return nullptr;
}

void remove_emulated_features(const Instance& instance, VkPhysicalDevice physical_device, TypeFeatures emulated,
                              VkDeviceCreateInfo& info, Scratch& scratch) {
  if (info.pEnabledFeatures)
    set_core_features(emulated, scratch.make_writable(info.pEnabledFeatures, 1).front(), VK_FALSE);
  for (const Flag& flag : offered_features) {
    if (!(flag.features & emulated) || !flag.is_set_in(info.pNext)) continue;
    // If the chain cannot be changed, a driver that has the feature can still take it as it is.
    if (void* node = scratch.make_writable_in_chain(info.pNext, flag.structure)) flag.in(node) = VK_FALSE;
  }

  std::vector<VkExtensionProperties> listed;
  if (added_extensions(emulated, {}).empty() || read_driver_extensions(instance, physical_device, listed) < 0) return;
  const std::vector<std::string_view> added = added_extensions(emulated, listed);
  const std::span names = scratch.make_writable(info.ppEnabledExtensionNames, info.enabledExtensionCount);
  const auto removed = std::ranges::remove_if(names, [&](const char* name) { return std::ranges::count(added, name); });
  info.enabledExtensionCount -= static_cast<std::uint32_t>(removed.size());
}

PFN_vkVoidFunction emulated_feature_hook(std::string_view name) {
  const Hook hooks[] = {
      {"vkGetPhysicalDeviceFeatures", get_features},
      {"vkGetPhysicalDeviceFeatures2", get_features2<&InstanceCommands::GetPhysicalDeviceFeatures2>},
      {"vkGetPhysicalDeviceFeatures2KHR", get_features2<&InstanceCommands::GetPhysicalDeviceFeatures2KHR>},
      {"vkEnumerateDeviceExtensionProperties", enumerate_extensions},
  };
  return find_hook(hooks, name);
}

}  // namespace hone::layer
