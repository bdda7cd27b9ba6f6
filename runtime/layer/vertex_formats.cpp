#include "runtime/layer/vertex_formats.hpp"

#include <algorithm>

#include "runtime/layer/hooks.hpp"
#include "runtime/layer/word_attributes.hpp"

namespace hone::layer {
namespace {

template <typename Attribute>
std::span<const Attribute> lower_attributes(const Device& device, std::span<const Attribute> attributes,
                                            Scratch& scratch) {
  if (std::ranges::none_of(attributes,
                           [&](const Attribute& a) { return word_formats(a.format, device.emulated).has_value(); })) {
    return attributes;
  }
  const std::vector<Attribute> lowered = word_attributes(attributes, device.emulated, device.vertex_location_count);
  return scratch.copy(lowered.data(), lowered.size());
}

VKAPI_ATTR void VKAPI_CALL set_vertex_input(VkCommandBuffer commands, std::uint32_t binding_count,
                                            const VkVertexInputBindingDescription2EXT* bindings,
                                            std::uint32_t attribute_count,
                                            const VkVertexInputAttributeDescription2EXT* given) {
  const Device& device = device_of(commands);
  Scratch scratch(device.command_memory(nullptr));
  std::span attributes(given, attribute_count);
  if (device.emulates_vertex_formats()) {
    try {
      attributes = lower_attributes(device, attributes, scratch);
    } catch (const std::bad_alloc&) {
      device.instance->log.write(LogLevel::error, "out of memory while lowering vertex formats");
    }
  }
  device.next.CmdSetVertexInputEXT(commands, binding_count, bindings, static_cast<std::uint32_t>(attributes.size()),
                                   attributes.data());
}

bool is_emulated_format(const Instance& instance, VkPhysicalDevice physical_device, VkFormat format) {
  return word_formats(format, spirv::feature::all) && word_formats(format, instance.emulated(physical_device));
}

VKAPI_ATTR void VKAPI_CALL get_format_properties(VkPhysicalDevice physical_device, VkFormat format,
                                                 VkFormatProperties* properties) {
  const Instance& instance = instance_of(physical_device);
  instance.next.GetPhysicalDeviceFormatProperties(physical_device, format, properties);
  if (is_emulated_format(instance, physical_device, format)) {
    properties->bufferFeatures |= VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT;
  }
}

template <PFN_vkGetPhysicalDeviceFormatProperties2 InstanceCommands::* next>
VKAPI_ATTR void VKAPI_CALL get_format_properties2(VkPhysicalDevice physical_device, VkFormat format,
                                                  VkFormatProperties2* properties) {
  const Instance& instance = instance_of(physical_device);
  (instance.next.*next)(physical_device, format, properties);
  if (!is_emulated_format(instance, physical_device, format)) return;
  properties->formatProperties.bufferFeatures |= VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT;
  if (auto* wide = find_output<VkFormatProperties3>(properties->pNext, VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3)) {
    wide->bufferFeatures |= VK_FORMAT_FEATURE_2_VERTEX_BUFFER_BIT;
  }
}

}  // namespace

void lower_vertex_input(const Device& device, const VkPipelineVertexInputStateCreateInfo*& state, Scratch& scratch) {
  if (!state) return;
  VkPipelineVertexInputStateCreateInfo& lowered = scratch.make_writable(state, 1).front();
  const std::span attributes = lower_attributes(
      device, std::span(lowered.pVertexAttributeDescriptions, lowered.vertexAttributeDescriptionCount), scratch);
  lowered.vertexAttributeDescriptionCount = static_cast<std::uint32_t>(attributes.size());
  lowered.pVertexAttributeDescriptions = attributes.data();
}

PFN_vkVoidFunction vertex_format_query_hook(std::string_view name) {
  const Hook hooks[] = {
      {"vkGetPhysicalDeviceFormatProperties", get_format_properties},
      {"vkGetPhysicalDeviceFormatProperties2",
       get_format_properties2<&InstanceCommands::GetPhysicalDeviceFormatProperties2>},
      {"vkGetPhysicalDeviceFormatProperties2KHR",
       get_format_properties2<&InstanceCommands::GetPhysicalDeviceFormatProperties2KHR>},
  };
  return find_hook(hooks, name);
}

PFN_vkVoidFunction vertex_input_hook(std::string_view name) {
  const Hook hooks[] = {{"vkCmdSetVertexInputEXT", set_vertex_input}};
  return find_hook(hooks, name);
}

}  // namespace hone::layer
