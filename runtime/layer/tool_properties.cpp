// Tells applications and their crash reports that Hone is in the chain.

#include "runtime/layer/hooks.hpp"
#include "runtime/layer/objects.hpp"

namespace hone::layer {
namespace {

template <std::size_t size>
void set_text(char (&field)[size], std::string_view text) {
  field[text.copy(field, size - 1)] = '\0';
}

// The structure's type and chain are the application's.
void describe(VkPhysicalDeviceToolProperties& tool, bool emulates) {
  set_text(tool.name, "Hone");
  set_text(tool.version, version());
  set_text(tool.description, "Optimizes, specializes and lowers shaders");
  set_text(tool.layer, layer_name);
  tool.purposes = VK_TOOL_PURPOSE_MODIFYING_FEATURES_BIT;
  if (emulates) tool.purposes |= VK_TOOL_PURPOSE_ADDITIONAL_FEATURES_BIT;
}

template <PFN_vkGetPhysicalDeviceToolProperties InstanceCommands::* next>
VKAPI_ATTR VkResult VKAPI_CALL get_tools(VkPhysicalDevice physical_device, std::uint32_t* count,
                                         VkPhysicalDeviceToolProperties* tools) {
  const Instance& instance = instance_of(physical_device);
  if (tools && *count == 0) return VK_INCOMPLETE;
  // The validation layer writes its entry even where there is no room, so then those below are only counted.
  const bool is_full = tools && *count == 1;
  std::uint32_t below = tools ? *count - 1 : 0;
  const VkResult result = (instance.next.*next)(physical_device, &below, tools && !is_full ? tools + 1 : nullptr);
  if (result < 0) return result;
  if (tools) describe(*tools, instance.emulated(physical_device) != 0);
  if (is_full) return below == 0 ? VK_SUCCESS : VK_INCOMPLETE;
  *count = below + 1;
  return result;
}

}  // namespace

PFN_vkVoidFunction tool_hook(std::string_view name) {
  const Hook hooks[] = {
      {"vkGetPhysicalDeviceToolProperties", get_tools<&InstanceCommands::GetPhysicalDeviceToolProperties>},
      {"vkGetPhysicalDeviceToolPropertiesEXT", get_tools<&InstanceCommands::GetPhysicalDeviceToolPropertiesEXT>},
  };
  return find_hook(hooks, name);
}

}  // namespace hone::layer
