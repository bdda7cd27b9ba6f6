#include "tests/layer/probe_layer.hpp"

#include <cstring>
#include <functional>
#include <mutex>
#include <utility>

#include "runtime/layer/loader.hpp"
#include "runtime/layer/structures.hpp"
#include "tests/layer/spirv_facts.hpp"

#define NEXT_INSTANCE(name) reinterpret_cast<PFN_##name>(next_instance_command(the_instance, #name))
#define NEXT(name) reinterpret_cast<PFN_##name>(next_device_command(the_device, #name))

namespace hone::testing {

ProbeState& probe() {
  static ProbeState state;
  return state;
}

namespace {

using layer::find_output;
using layer::find_structure;
using Words = ProbeState::Words;

VkInstance the_instance;
VkDevice the_device;
PFN_vkGetInstanceProcAddr next_instance_command;
PFN_vkGetDeviceProcAddr next_device_command;
// Looked up at once: when the instance exists, the loader answers with the top of the chain.
PFN_vkGetPhysicalDeviceFeatures next_get_features;
PFN_vkGetPhysicalDeviceFeatures2 next_get_features2;
PFN_vkGetPhysicalDeviceProperties next_get_properties;
PFN_vkGetPhysicalDeviceProperties2 next_get_properties2;
PFN_vkGetPhysicalDeviceFormatProperties next_get_format;
PFN_vkEnumerateDeviceExtensionProperties next_enumerate_extensions;
std::recursive_mutex mutex;
std::function<VkResult()> deferred_work;
VkResult deferred_result;

// The structures of these features start with their one VkBool32.
struct StandIn {
  VkExtensionProperties extension;
  VkStructureType features;
};
constexpr StandIn stand_ins[] = {
    {{"VK_EXT_shader_module_identifier", 1}, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_FEATURES_EXT},
#ifdef VK_KHR_pipeline_binary
    {{"VK_KHR_pipeline_binary", 1}, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_BINARY_FEATURES_KHR},
#endif
};

void set_stand_in_features(const void* chain, VkBool32 value) {
  for (const StandIn& stand_in : stand_ins) {
    auto* node = find_output<VkBaseOutStructure>(const_cast<void*>(chain), stand_in.features);
    if (node) std::memcpy(node + 1, &value, sizeof value);
  }
}

bool accept(bool condition, const char* fault) {
  const std::scoped_lock lock(mutex);
  if (!condition) probe().faults.emplace_back(fault);
  return condition;
}

void look_for_unknown_structure(const void* chain) {
  const UnknownToAll expected;
  const auto* found = find_structure<UnknownToAll>(chain, expected.sType);
  if (found && std::ranges::equal(found->payload, expected.payload)) ++probe().unknown_structures_seen;
}

bool accept_code(const Words& code) {
  return accept(probe().int64_is_enabled || !declares_int64(code), "a module declares Int64");
}

bool is_wide_integer_format(VkFormat format) {
  return format >= VK_FORMAT_R64_UINT && format < VK_FORMAT_R64G64B64A64_SFLOAT &&
         (format - VK_FORMAT_R64_UINT) % 3 != 2;
}

template <typename Attribute>
void check_attributes(const Attribute* attributes, std::uint32_t count) {
  for (const Attribute& attribute : std::span(attributes, count)) {
    accept(probe().int64_is_enabled || !is_wide_integer_format(attribute.format), "an attribute has a 64-bit format");
  }
}

Words words_of(const void* code, std::size_t size) {
  const auto* words = static_cast<const std::uint32_t*>(code);
  return {words, words + size / 4};
}

std::uint64_t identifier_of(const Words& code) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(code.data()), code.size() * 4});
}

Words code_of(const VkPipelineShaderStageCreateInfo& stage) {
  const std::scoped_lock lock(mutex);
  const auto* info = find_structure<VkShaderModuleCreateInfo>(stage.pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
  if (info && !stage.module) return words_of(info->pCode, info->codeSize);
  return accept(probe().modules.contains(stage.module), "a stage's module is dead") ? probe().modules[stage.module]
                                                                                    : Words{};
}

void compile(const Words& code) {
  const std::scoped_lock lock(mutex);
  accept_code(code);
  probe().compiled.push_back(code);
  probe().disk_cache[identifier_of(code)] = code;
}

template <typename Owner>
void compile_stages(const Owner& owner) {
  for (const auto& stage : std::span(owner.pStages, owner.stageCount)) compile(code_of(stage));
}

VkResult create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator, VkInstance* out) {
  next_instance_command = layer::take_link(*info)->pfnNextGetInstanceProcAddr;
  the_instance = VK_NULL_HANDLE;
  const VkResult result = NEXT_INSTANCE(vkCreateInstance)(info, allocator, out);
  if (result != VK_SUCCESS) return result;
  the_instance = *out;
  next_get_features = NEXT_INSTANCE(vkGetPhysicalDeviceFeatures);
  next_get_features2 = NEXT_INSTANCE(vkGetPhysicalDeviceFeatures2);
  next_get_properties = NEXT_INSTANCE(vkGetPhysicalDeviceProperties);
  next_get_properties2 = NEXT_INSTANCE(vkGetPhysicalDeviceProperties2);
  next_get_format = NEXT_INSTANCE(vkGetPhysicalDeviceFormatProperties);
  next_enumerate_extensions = NEXT_INSTANCE(vkEnumerateDeviceExtensionProperties);
  return result;
}

void get_features(VkPhysicalDevice physical_device, VkPhysicalDeviceFeatures* features) {
  next_get_features(physical_device, features);
  if (probe().hides_int64) features->shaderInt64 = VK_FALSE;
  if (probe().hides_graphics_stores) features->vertexPipelineStoresAndAtomics = features->fragmentStoresAndAtomics = 0;
}

void get_properties(VkPhysicalDevice physical_device, VkPhysicalDeviceProperties* properties) {
  next_get_properties(physical_device, properties);
  if (probe().lower_limits) probe().lower_limits(properties->limits);
}

void get_properties2(VkPhysicalDevice physical_device, VkPhysicalDeviceProperties2* properties) {
  next_get_properties2(physical_device, properties);
  auto* driver = find_output<VkPhysicalDeviceDriverProperties>(properties->pNext,
                                                               VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES);
  if (driver && probe().driver_id != VkDriverId()) driver->driverID = probe().driver_id;
#ifdef VK_KHR_pipeline_binary
  auto* binaries = find_output<VkPhysicalDevicePipelineBinaryPropertiesKHR>(
      properties->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_BINARY_PROPERTIES_KHR);
  if (binaries) binaries->pipelineBinaryInternalCache = VK_TRUE;
#endif
}

VkPhysicalDeviceVulkan12Features* find_version_12_features(const void* chain) {
  return find_output<VkPhysicalDeviceVulkan12Features>(const_cast<void*>(chain),
                                                       VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
}

void get_features2(VkPhysicalDevice physical_device, VkPhysicalDeviceFeatures2* features) {
  next_get_features2(physical_device, features);
  get_features(physical_device, &features->features);
  set_stand_in_features(features->pNext, VK_TRUE);
  if (auto* indexing = find_version_12_features(features->pNext); indexing && probe().lacks_robust_update_after_bind) {
    indexing->descriptorBindingStorageBufferUpdateAfterBind = VK_TRUE;
  }
}

void get_format(VkPhysicalDevice physical_device, VkFormat format, VkFormatProperties* properties) {
  next_get_format(physical_device, format, properties);
  if (probe().hides_int64 && is_wide_integer_format(format)) *properties = {};
}

VkResult enumerate_extensions(VkPhysicalDevice physical_device, const char* layer, std::uint32_t* count,
                              VkExtensionProperties* out) {
  std::uint32_t available = 1024;
  std::vector<VkExtensionProperties> extensions(available);
  next_enumerate_extensions(physical_device, layer, &available, extensions.data());
  extensions.resize(available);
  for (const StandIn& stand_in : stand_ins) extensions.push_back(stand_in.extension);
  if (const std::string& broken = probe().broken_extension; !broken.empty()) {
    broken.copy(extensions.emplace_back().extensionName, broken.size());
  }
  return layer::enumerate<VkExtensionProperties>(extensions, count, out);
}

VkResult create_device(VkPhysicalDevice physical_device, const VkDeviceCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkDevice* out) {
  const VkLayerDeviceLink link = *layer::take_link(*info);
  const auto* chained =
      find_structure<VkPhysicalDeviceFeatures2>(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
  const VkPhysicalDeviceFeatures* features = chained ? &chained->features : info->pEnabledFeatures;
  probe().int64_is_enabled = features && features->shaderInt64;
  if (!accept(!probe().hides_int64 || !probe().int64_is_enabled, "shaderInt64 is enabled"))
    return VK_ERROR_FEATURE_NOT_PRESENT;
  const std::span extensions(info->ppEnabledExtensionNames, info->enabledExtensionCount);
  const auto* indexing = find_version_12_features(info->pNext);
  if (extensions.size() > probe().most_extensions || std::ranges::count(extensions, probe().broken_extension) ||
      (probe().lacks_robust_update_after_bind && features && features->robustBufferAccess && indexing &&
       indexing->descriptorBindingStorageBufferUpdateAfterBind)) {
    return VK_ERROR_INITIALIZATION_FAILED;
  }
  look_for_unknown_structure(info->pNext);

  VkDeviceCreateInfo passed = *info;
  VkDeviceQueueCreateInfo queue = *info->pQueueCreateInfos;
  const float too_high = 2;
  queue.pQueuePriorities = &too_high;
  if (probe().spoils_devices_with_extensions && !extensions.empty()) passed.pQueueCreateInfos = &queue;
  set_stand_in_features(info->pNext, VK_FALSE);
  const auto create =
      reinterpret_cast<PFN_vkCreateDevice>(link.pfnNextGetInstanceProcAddr(the_instance, "vkCreateDevice"));
  const VkResult result = create(physical_device, &passed, allocator, out);
  set_stand_in_features(info->pNext, VK_TRUE);
  if (result != VK_SUCCESS) return result;
  next_device_command = link.pfnNextGetDeviceProcAddr;
  the_device = *out;
  return result;
}

VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo* info, const VkAllocationCallbacks* allocator,
                       VkShaderModule* out) {
  const Words code = words_of(info->pCode, info->codeSize);
  if (!accept_code(code)) return VK_ERROR_INVALID_SHADER_NV;
  const VkResult result = NEXT(vkCreateShaderModule)(device, info, allocator, out);
  const std::scoped_lock lock(mutex);
  probe().modules[*out] = code;
  probe().last_module_allocator = allocator ? allocator->pUserData : nullptr;
  return result;
}

void destroy_module(VkDevice device, VkShaderModule module, const VkAllocationCallbacks* allocator) {
  const std::scoped_lock lock(mutex);
  probe().modules.erase(module);
  NEXT(vkDestroyShaderModule)(device, module, allocator);
}

void get_info_identifier(VkDevice, const VkShaderModuleCreateInfo* info, VkShaderModuleIdentifierEXT* out) {
  const Words code = words_of(info->pCode, info->codeSize);
  accept_code(code);
  const std::uint64_t identifier = identifier_of(code);
  out->identifierSize = sizeof identifier;
  std::memcpy(out->identifier, &identifier, sizeof identifier);
}

void get_identifier(VkDevice device, VkShaderModule module, VkShaderModuleIdentifierEXT* out) {
  const Words& code = probe().modules.at(module);
  const VkShaderModuleCreateInfo info{.codeSize = code.size() * 4, .pCode = code.data()};
  get_info_identifier(device, &info, out);
}

VkResult create_from_identifier(VkComputePipelineCreateInfo info, const std::uint8_t* bytes, VkPipeline* out) {
  std::uint64_t identifier = 0;
  std::memcpy(&identifier, bytes, sizeof identifier);
  *out = VK_NULL_HANDLE;
  if (!probe().disk_cache.contains(identifier)) return VK_PIPELINE_COMPILE_REQUIRED;
  const Words code = probe().disk_cache[identifier];
  const VkShaderModuleCreateInfo module{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, code.size() * 4,
                                        code.data()};
  info.flags = 0;
  info.stage.pNext = &module;
  return NEXT(vkCreateComputePipelines)(the_device, VK_NULL_HANDLE, 1, &info, nullptr, out);
}

// Unlike lavapipe, it has a cache from which to make a pipeline without compiling.
VkResult create_one_compute(VkPipelineCache cache, VkComputePipelineCreateInfo info,
                            const VkAllocationCallbacks* allocator, VkPipeline* out) {
  if (find_structure<VkPipelineBinaryInfoKHR>(info.pNext, VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR))
    return VK_PIPELINE_COMPILE_REQUIRED;
  if (const auto* identifier = find_structure<VkPipelineShaderStageModuleIdentifierCreateInfoEXT>(
          info.stage.pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT)) {
    return create_from_identifier(info, identifier->pIdentifier, out);
  }
  const Words code = code_of(info.stage);
  if ((info.flags & VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT) &&
      !probe().disk_cache.contains(identifier_of(code))) {
    return VK_PIPELINE_COMPILE_REQUIRED;
  }
  compile(code);
  look_for_unknown_structure(info.stage.pNext);
  probe().last_compute = info;
  info.flags = 0;
  return NEXT(vkCreateComputePipelines)(the_device, cache, 1, &info, allocator, out);
}

VkResult create_compute(VkDevice, VkPipelineCache cache, std::uint32_t count, const VkComputePipelineCreateInfo* infos,
                        const VkAllocationCallbacks* allocator, VkPipeline* out) {
  const std::scoped_lock lock(mutex);
  probe().batch_sizes.push_back(count);
  std::fill_n(out, count, VkPipeline{});
  VkResult result = VK_SUCCESS;
  for (std::uint32_t index = 0; index < count; ++index) {
    const VkResult created = create_one_compute(cache, infos[index], allocator, out + index);
    if (created == VK_SUCCESS) continue;
    result = created;
    if (infos[index].flags & VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT) break;
  }
  return result;
}

// Tests mark the members that a driver must ignore with an address in the first page.
bool is_readable(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer) >= 4096; }

template <typename Owner>
void compile_graphics(const Owner& owner) {
  if (is_readable(owner.pStages)) compile_stages(owner);
  if (const auto* input = owner.pVertexInputState; is_readable(input)) {
    check_attributes(input->pVertexAttributeDescriptions, input->vertexAttributeDescriptionCount);
  }
}

VkResult create_graphics(VkDevice device, VkPipelineCache cache, std::uint32_t count,
                         const VkGraphicsPipelineCreateInfo* infos, const VkAllocationCallbacks* allocator,
                         VkPipeline* out) {
  std::vector<VkGraphicsPipelineCreateInfo> tidied(infos, infos + count);
  for (VkGraphicsPipelineCreateInfo& info : tidied) {
    compile_graphics(info);
    if (const auto* groups = find_structure<VkGraphicsPipelineShaderGroupsCreateInfoNV>(
            info.pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_SHADER_GROUPS_CREATE_INFO_NV)) {
      for (const auto& group : std::span(groups->pGroups, groups->groupCount)) compile_graphics(group);
      constexpr auto module = &VkPipelineShaderStageCreateInfo::module;
      accept(std::ranges::equal(std::span(info.pStages, info.stageCount),
                                std::span(groups->pGroups->pStages, groups->pGroups->stageCount), {}, module, module),
             "the first shader group differs from its pipeline");
      return VK_PIPELINE_COMPILE_REQUIRED;
    }
    // lavapipe itself reads some of what it should ignore.
    if (!is_readable(info.pStages)) info.stageCount = 0;
    if (!is_readable(info.pVertexInputState)) info.pVertexInputState = nullptr;
  }
  return NEXT(vkCreateGraphicsPipelines)(device, cache, count, tidied.data(), allocator, out);
}

void set_vertex_input(VkCommandBuffer commands, std::uint32_t binding_count,
                      const VkVertexInputBindingDescription2EXT* bindings, std::uint32_t count,
                      const VkVertexInputAttributeDescription2EXT* attributes) {
  check_attributes(attributes, count);
  NEXT(vkCmdSetVertexInputEXT)(commands, binding_count, bindings, count, attributes);
}

VkResult create_ray_tracing(VkDevice device, VkDeferredOperationKHR operation, VkPipelineCache cache,
                            std::uint32_t count, const VkRayTracingPipelineCreateInfoKHR* infos,
                            const VkAllocationCallbacks* allocator, VkPipeline* out) {
  const auto work = [=] {
    for (const auto& info : std::span(infos, count)) compile_stages(info);
    return NEXT(vkCreateRayTracingPipelinesKHR)(device, VK_NULL_HANDLE, cache, count, infos, allocator, out);
  };
  if (!operation) return work();
  deferred_work = work;
  deferred_result = VK_NOT_READY;
  return VK_OPERATION_DEFERRED_KHR;
}

VkResult join_operation(VkDevice, VkDeferredOperationKHR) {
  if (const auto meanwhile = std::exchange(probe().while_joined, nullptr)) {
    meanwhile();
    return VK_THREAD_DONE_KHR;
  }
  deferred_result = std::exchange(deferred_work, nullptr)();
  return VK_SUCCESS;
}

VkResult get_operation_result(VkDevice, VkDeferredOperationKHR) { return deferred_result; }

VkResult copy_structure(VkDevice, VkDeferredOperationKHR, const VkCopyAccelerationStructureInfoKHR*) {
  deferred_work = [] { return VK_ERROR_OUT_OF_DEVICE_MEMORY; };
  deferred_result = VK_NOT_READY;
  return VK_OPERATION_DEFERRED_KHR;
}

VkResult create_ray_tracing_nv(VkDevice, VkPipelineCache, std::uint32_t, const VkRayTracingPipelineCreateInfoNV* info,
                               const VkAllocationCallbacks*, VkPipeline*) {
  compile_stages(*info);
  return VK_PIPELINE_COMPILE_REQUIRED;
}

VkResult create_shaders(VkDevice device, std::uint32_t count, const VkShaderCreateInfoEXT* infos,
                        const VkAllocationCallbacks* allocator, VkShaderEXT* out) {
  for (const VkShaderCreateInfoEXT& info : std::span(infos, count)) {
    if (info.codeType == VK_SHADER_CODE_TYPE_SPIRV_EXT) compile(words_of(info.pCode, info.codeSize));
  }
  return NEXT(vkCreateShadersEXT)(device, count, infos, allocator, out);
}

VkResult create_cache(VkDevice device, const VkPipelineCacheCreateInfo* info, const VkAllocationCallbacks* allocator,
                      VkPipelineCache* out) {
  const auto* data = static_cast<const std::uint8_t*>(info->pInitialData);
  probe().last_cache_data.assign(data, data + info->initialDataSize);
  return NEXT(vkCreatePipelineCache)(device, info, allocator, out);
}

Words code_of(const VkPipelineCreateInfoKHR& info) {
  return code_of(static_cast<const VkComputePipelineCreateInfo*>(info.pNext)->stage);
}

VkResult get_pipeline_key(VkDevice, const VkPipelineCreateInfoKHR* info, VkPipelineBinaryKeyKHR* key) {
  const Words code = info ? code_of(*info) : Words{};
  accept_code(code);
  const std::uint64_t identifier = identifier_of(code);
  key->keySize = sizeof identifier;
  std::memcpy(key->key, &identifier, sizeof identifier);
  return VK_SUCCESS;
}

#ifdef VK_KHR_pipeline_binary
VkResult create_binaries(VkDevice, const VkPipelineBinaryCreateInfoKHR* info, const VkAllocationCallbacks*,
                         VkPipelineBinaryHandlesInfoKHR* out) {
  const bool is_cached = probe().disk_cache.contains(identifier_of(code_of(*info->pPipelineCreateInfo)));
  out->pipelineBinaryCount = is_cached;
  return is_cached ? VK_SUCCESS : VK_PIPELINE_BINARY_MISSING_KHR;
}
#endif

PFN_vkVoidFunction get_device_command(VkDevice device, const char* name) {
  const layer::Hook hooks[] = {
      {"vkGetDeviceProcAddr", get_device_command},
      {"vkCreateShaderModule", create_module},
      {"vkDestroyShaderModule", destroy_module},
      {"vkGetShaderModuleIdentifierEXT", get_identifier},
      {"vkGetShaderModuleCreateInfoIdentifierEXT", get_info_identifier},
      {"vkCreateComputePipelines", create_compute},
      {"vkCreateGraphicsPipelines", create_graphics},
      {"vkCmdSetVertexInputEXT", set_vertex_input},
      {"vkCreateRayTracingPipelinesKHR", create_ray_tracing},
      {"vkCreateRayTracingPipelinesNV", create_ray_tracing_nv},
      {"vkDeferredOperationJoinKHR", join_operation},
      {"vkGetDeferredOperationResultKHR", get_operation_result},
      {"vkCopyAccelerationStructureKHR", copy_structure},
      {"vkCreateShadersEXT", create_shaders},
      {"vkCreatePipelineCache", create_cache},
      {"vkGetPipelineKeyKHR", get_pipeline_key},
#ifdef VK_KHR_pipeline_binary
      {"vkCreatePipelineBinariesKHR", create_binaries},
#endif
  };
  const PFN_vkVoidFunction hook = layer::find_hook(hooks, name);
  return hook ? hook : next_device_command(device, name);
}

PFN_vkVoidFunction get_instance_command(VkInstance instance, const char* name) {
  const layer::Hook hooks[] = {
      {"vkGetInstanceProcAddr", get_instance_command},
      {"vkCreateInstance", create_instance},
      {"vkCreateDevice", create_device},
      {"vkGetPhysicalDeviceFeatures", get_features},
      {"vkGetPhysicalDeviceFeatures2", get_features2},
      {"vkGetPhysicalDeviceProperties", get_properties},
      {"vkGetPhysicalDeviceFormatProperties", get_format},
      {"vkEnumerateDeviceExtensionProperties", enumerate_extensions},
      {"vkGetPhysicalDeviceProperties2", get_properties2},
  };
  const PFN_vkVoidFunction hook = layer::find_hook(hooks, name);
  return hook || !instance ? hook : next_instance_command(instance, name);
}

}  // namespace
}  // namespace hone::testing

extern "C" [[gnu::visibility("default")]] VkResult vkNegotiateLoaderLayerInterfaceVersion(
    VkNegotiateLayerInterface* interface) {
  return hone::layer::negotiate(*interface, hone::testing::get_instance_command, hone::testing::get_device_command);
}
