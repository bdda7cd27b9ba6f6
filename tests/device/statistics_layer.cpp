// A layer that stands in for a driver with VK_KHR_pipeline_executable_properties. It compiles nothing, and makes its
// statistics up from the module, so that a test can foresee them. An entry point's name can ask for an accident.
#include <cstdlib>
#include <cstring>
#include <map>
#include <thread>

#include "base/environment.hpp"
#include "runtime/layer/loader.hpp"
#include "spirv/instructions.hpp"

namespace hone::test {
namespace {

PFN_vkGetInstanceProcAddr next_instance_command;
PFN_vkGetDeviceProcAddr next_device_command;
VkInstance the_instance;
PFN_vkGetPhysicalDeviceFeatures2 next_get_features;
PFN_vkEnumerateDeviceExtensionProperties next_enumerate_extensions;

#define NEXT_INSTANCE(name) reinterpret_cast<PFN_##name>(next_instance_command(the_instance, #name))

// Of the latest pipeline.
std::uint64_t additions;
std::uint64_t last_constant;
std::uint64_t attributes_and_attachments;

bool is_like_intel() { return base::variable("STATISTICS_LIKE") == "intel"; }

VkResult create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator, VkInstance* out) {
  next_instance_command = layer::take_link(*info)->pfnNextGetInstanceProcAddr;
  const VkResult result = NEXT_INSTANCE(vkCreateInstance)(info, allocator, out);
  if (result != VK_SUCCESS) return result;
  the_instance = *out;
  next_get_features = NEXT_INSTANCE(vkGetPhysicalDeviceFeatures2);
  next_enumerate_extensions = NEXT_INSTANCE(vkEnumerateDeviceExtensionProperties);
  return result;
}

VkResult enumerate_extensions(VkPhysicalDevice device, const char* layer, std::uint32_t* count,
                              VkExtensionProperties* out) {
  std::uint32_t room = 1024;
  std::vector<VkExtensionProperties> all(room + 1, {VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME, 1});
  next_enumerate_extensions(device, layer, &room, all.data() + 1);
  return layer::enumerate<VkExtensionProperties>(std::span(all).first(room + 1), count, out);
}

void offer_statistics(const void* chain, VkBool32 is_offered) {
  for (auto* link = static_cast<VkBaseOutStructure*>(const_cast<void*>(chain)); link; link = link->pNext) {
    if (link->sType != VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR) continue;
    reinterpret_cast<VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR*>(link)->pipelineExecutableInfo =
        is_offered;
  }
}

void get_features(VkPhysicalDevice device, VkPhysicalDeviceFeatures2* features) {
  next_get_features(device, features);
  offer_statistics(features->pNext, VK_TRUE);
}

VkResult create_device(VkPhysicalDevice device, const VkDeviceCreateInfo* info, const VkAllocationCallbacks* allocator,
                       VkDevice* out) {
  next_device_command = layer::take_link(*info)->pfnNextGetDeviceProcAddr;
  offer_statistics(info->pNext, VK_FALSE);
  return NEXT_INSTANCE(vkCreateDevice)(device, info, allocator, out);
}

VkResult create_module(VkDevice, const VkShaderModuleCreateInfo* info, const VkAllocationCallbacks*,
                       VkShaderModule* out) {
  additions = 0;
  for (const spirv::RawInstruction in : spirv::Instructions({info->pCode, info->codeSize / 4})) {
    additions += in.op() == spirv::Op::IAdd;
  }
  *out = VK_NULL_HANDLE;
  return VK_SUCCESS;
}

VkResult compile(VkPipelineCreateFlags flags, const VkPipelineShaderStageCreateInfo& stage, VkPipeline* out) {
  const std::string_view name = stage.pName;
  if (name == "crash") std::abort();
  if (name == "hang") std::this_thread::sleep_for(std::chrono::minutes(5));
  last_constant = 0;
  if (const VkSpecializationInfo* constants = stage.pSpecializationInfo) {
    const VkSpecializationMapEntry& last = constants->pMapEntries[constants->mapEntryCount - 1];
    std::memcpy(&last_constant, static_cast<const char*>(constants->pData) + last.offset, last.size);
  }
  *out = VK_NULL_HANDLE;
  return flags & VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR ? VK_SUCCESS : VK_ERROR_UNKNOWN;
}

VkResult create_compute(VkDevice, VkPipelineCache, std::uint32_t, const VkComputePipelineCreateInfo* info,
                        const VkAllocationCallbacks*, VkPipeline* out) {
  attributes_and_attachments = 0;
  return compile(info->flags, info->stage, out);
}

VkResult create_graphics(VkDevice, VkPipelineCache, std::uint32_t, const VkGraphicsPipelineCreateInfo* info,
                         const VkAllocationCallbacks*, VkPipeline* out) {
  attributes_and_attachments =
      info->pVertexInputState->vertexAttributeDescriptionCount + info->pColorBlendState->attachmentCount;
  return compile(info->flags, *info->pStages, out);
}

// As Intel does, it adds wider code for a small shader.
VkResult get_executables(VkDevice, const VkPipelineInfoKHR*, std::uint32_t* count,
                         VkPipelineExecutablePropertiesKHR* out) {
  std::vector<VkPipelineExecutablePropertiesKHR> all = {{.name = "SIMD8", .subgroupSize = 8}};
  if (is_like_intel() && additions < 10) all.push_back({.name = "SIMD16", .subgroupSize = 16});
  return layer::enumerate<VkPipelineExecutablePropertiesKHR>(all, count, out);
}

VkResult get_statistics(VkDevice, const VkPipelineExecutableInfoKHR* info, std::uint32_t* count,
                        VkPipelineExecutableStatisticKHR* out) {
  const std::uint64_t spills = additions < 10 ? 0 : additions - 10;
  std::map<std::string, std::uint64_t> values = {{"Instructions", additions + 1},
                                                 {"VGPRs", 8 + additions / 4 * 8},
                                                 {"Subgroups per SIMD", 32 / (1 + additions / 4)},
                                                 {"Spilled VGPRs", spills},
                                                 {"Spilled SGPRs", 1}};
  if (is_like_intel()) {
    values = {{"Instruction Count", (additions + 1) << info->executableIndex},
              {"Spill Count", spills},
              {"Max live registers", 3},
              {"Cycle Count", 7}};
  }
  values.insert({{"Constant", last_constant}, {"Interface", attributes_and_attachments}});
  std::vector<VkPipelineExecutableStatisticKHR> all;
  for (const auto& [name, value] : values) {
    all.push_back({.format = VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR, .value = {.u64 = value}});
    name.copy(all.back().name, name.size());
  }
  return layer::enumerate<VkPipelineExecutableStatisticKHR>(all, count, out);
}

PFN_vkVoidFunction device_command(VkDevice device, const char* name) {
  const layer::Hook hooks[] = {{"vkGetDeviceProcAddr", device_command},
                               {"vkCreateShaderModule", create_module},
                               {"vkCreateComputePipelines", create_compute},
                               {"vkCreateGraphicsPipelines", create_graphics},
                               {"vkGetPipelineExecutablePropertiesKHR", get_executables},
                               {"vkGetPipelineExecutableStatisticsKHR", get_statistics}};
  const PFN_vkVoidFunction hook = layer::find_hook(hooks, name);
  return hook ? hook : next_device_command(device, name);
}

PFN_vkVoidFunction instance_command(VkInstance instance, const char* name) {
  const layer::Hook hooks[] = {{"vkGetInstanceProcAddr", instance_command},
                               {"vkCreateInstance", create_instance},
                               {"vkEnumerateDeviceExtensionProperties", enumerate_extensions},
                               {"vkGetPhysicalDeviceFeatures2", get_features},
                               {"vkCreateDevice", create_device}};
  const PFN_vkVoidFunction hook = layer::find_hook(hooks, name);
  return hook || !next_instance_command ? hook : next_instance_command(instance, name);
}

}  // namespace
}  // namespace hone::test

extern "C" [[gnu::visibility("default")]] VkResult vkNegotiateLoaderLayerInterfaceVersion(
    VkNegotiateLayerInterface* interface) {
  return hone::layer::negotiate(*interface, hone::test::instance_command, hone::test::device_command);
}
