// Vulkan, with the few declarations that the layer needs and older headers lack. A layer meets whatever driver and
// application are installed, so one built against old headers must still see every shader that passes through it.
#pragma once

#include <vulkan/vk_layer.h>
#include <vulkan/vulkan_core.h>

#include <cstdint>

#ifndef VK_EXT_layer_settings
constexpr auto VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT = static_cast<VkStructureType>(1000496000);
enum VkLayerSettingTypeEXT : std::int32_t {
  VK_LAYER_SETTING_TYPE_BOOL32_EXT = 0,
  VK_LAYER_SETTING_TYPE_INT32_EXT = 1,
  VK_LAYER_SETTING_TYPE_UINT32_EXT = 3,
  VK_LAYER_SETTING_TYPE_STRING_EXT = 7,
};
struct VkLayerSettingEXT {
  const char* pLayerName;
  const char* pSettingName;
  VkLayerSettingTypeEXT type;
  uint32_t valueCount;
  const void* pValues;
};
struct VkLayerSettingsCreateInfoEXT {
  VkStructureType sType;
  const void* pNext;
  uint32_t settingCount;
  const VkLayerSettingEXT* pSettings;
};
#endif

#ifndef VK_KHR_maintenance5
constexpr auto VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR = static_cast<VkStructureType>(1000470005);
struct VkPipelineCreateFlags2CreateInfoKHR {
  VkStructureType sType;
  const void* pNext;
  VkFlags64 flags;
};
#endif

#ifndef VK_EXT_shader_object
constexpr auto VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_PROPERTIES_EXT =
    static_cast<VkStructureType>(1000482001);
constexpr auto VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT = static_cast<VkStructureType>(1000482002);
constexpr auto VK_ERROR_INCOMPATIBLE_SHADER_BINARY_EXT = static_cast<VkResult>(1000482000);
constexpr VkFlags VK_SHADER_CREATE_LINK_STAGE_BIT_EXT = 1;
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkShaderEXT)
enum VkShaderCodeTypeEXT : std::int32_t { VK_SHADER_CODE_TYPE_BINARY_EXT = 0, VK_SHADER_CODE_TYPE_SPIRV_EXT = 1 };
struct VkPhysicalDeviceShaderObjectPropertiesEXT {
  VkStructureType sType;
  void* pNext;
  uint8_t shaderBinaryUUID[VK_UUID_SIZE];
  uint32_t shaderBinaryVersion;
};
struct VkShaderCreateInfoEXT {
  VkStructureType sType;
  const void* pNext;
  VkFlags flags;
  VkShaderStageFlagBits stage;
  VkShaderStageFlags nextStage;
  VkShaderCodeTypeEXT codeType;
  size_t codeSize;
  const void* pCode;
  const char* pName;
  uint32_t setLayoutCount;
  const VkDescriptorSetLayout* pSetLayouts;
  uint32_t pushConstantRangeCount;
  const VkPushConstantRange* pPushConstantRanges;
  const VkSpecializationInfo* pSpecializationInfo;
};
using PFN_vkCreateShadersEXT = VkResult(VKAPI_PTR*)(VkDevice, uint32_t, const VkShaderCreateInfoEXT*,
                                                    const VkAllocationCallbacks*, VkShaderEXT*);
using PFN_vkGetShaderBinaryDataEXT = VkResult(VKAPI_PTR*)(VkDevice, VkShaderEXT, size_t*, void*);
#endif

#ifndef VK_KHR_pipeline_binary
constexpr auto VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR = static_cast<VkStructureType>(1000483002);
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkPipelineBinaryKHR)
struct VkPipelineBinaryKeysAndDataKHR;
struct VkPipelineBinaryHandlesInfoKHR;
struct VkPipelineBinaryKeyKHR {
  VkStructureType sType;
  void* pNext;
  uint32_t keySize;
  uint8_t key[32];
};
struct VkPipelineCreateInfoKHR {
  VkStructureType sType;
  void* pNext;
};
struct VkPipelineBinaryCreateInfoKHR {
  VkStructureType sType;
  const void* pNext;
  const VkPipelineBinaryKeysAndDataKHR* pKeysAndDataInfo;
  VkPipeline pipeline;
  const VkPipelineCreateInfoKHR* pPipelineCreateInfo;
};
struct VkPipelineBinaryInfoKHR {
  VkStructureType sType;
  const void* pNext;
  uint32_t binaryCount;
  const VkPipelineBinaryKHR* pPipelineBinaries;
};
using PFN_vkGetPipelineKeyKHR = VkResult(VKAPI_PTR*)(VkDevice, const VkPipelineCreateInfoKHR*, VkPipelineBinaryKeyKHR*);
using PFN_vkCreatePipelineBinariesKHR = VkResult(VKAPI_PTR*)(VkDevice, const VkPipelineBinaryCreateInfoKHR*,
                                                             const VkAllocationCallbacks*,
                                                             VkPipelineBinaryHandlesInfoKHR*);
#endif
