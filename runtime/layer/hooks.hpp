// The commands that the layer intercepts, by topic. Each function gives its own command of that name, or null.
#pragma once

#include <string_view>

#include "runtime/layer/vulkan_api.hpp"

namespace hone::layer {

// As the manifest lists them.
inline constexpr VkExtensionProperties own_device_extensions[] = {{VK_EXT_TOOLING_INFO_EXTENSION_NAME, 1}};

// Commands of a physical device.
PFN_vkVoidFunction tool_hook(std::string_view name);
PFN_vkVoidFunction emulated_feature_hook(std::string_view name);
PFN_vkVoidFunction vertex_format_query_hook(std::string_view name);
PFN_vkVoidFunction cache_uuid_hook(std::string_view name);

// Commands of a device.
PFN_vkVoidFunction shader_module_hook(std::string_view name);
PFN_vkVoidFunction module_identifier_hook(std::string_view name);
PFN_vkVoidFunction pipeline_hook(std::string_view name);
PFN_vkVoidFunction deferred_operation_hook(std::string_view name);
PFN_vkVoidFunction shader_object_hook(std::string_view name);
PFN_vkVoidFunction pipeline_cache_hook(std::string_view name);
// Needed only where a 64-bit type is emulated.
PFN_vkVoidFunction vertex_input_hook(std::string_view name);
// Needed only where 8- or 16-bit storage is.
PFN_vkVoidFunction whole_word_hook(std::string_view name);

}  // namespace hone::layer
