#include "runtime/layer/vertex_formats.hpp"

#include <algorithm>
#include <optional>

#include "runtime/layer/hooks.hpp"

namespace hone::layer {
namespace {

constexpr std::uint32_t bytes_per_location = 16;

// The formats that fetch the same bytes at one Location and, where they do not fit, at the next.
struct WordFormats {
  VkFormat first;
  VkFormat second = VK_FORMAT_UNDEFINED;
};

std::optional<WordFormats> word_formats(VkFormat format) {
  constexpr VkFormat two = VK_FORMAT_R32G32_UINT;
  constexpr VkFormat four = VK_FORMAT_R32G32B32A32_UINT;
  switch (format) {
    case VK_FORMAT_R64_UINT:
    case VK_FORMAT_R64_SINT: return WordFormats{two};
    case VK_FORMAT_R64G64_UINT:
    case VK_FORMAT_R64G64_SINT: return WordFormats{four};
    case VK_FORMAT_R64G64B64_UINT:
    case VK_FORMAT_R64G64B64_SINT: return WordFormats{four, two};
    case VK_FORMAT_R64G64B64A64_UINT:
    case VK_FORMAT_R64G64B64A64_SINT: return WordFormats{four, four};
    default: return {};
  }
}

template <typename Attribute>
std::span<const Attribute> lower_attributes(const Device& device, std::span<const Attribute> attributes,
                                            Scratch& scratch) {
  if (std::ranges::none_of(attributes, [](const Attribute& a) { return word_formats(a.format).has_value(); })) {
    return attributes;
  }
  // A format may be wider than the shader's input, whose next Location is then another attribute's, or none at all.
  const auto is_free = [&](std::uint32_t location) {
    return location < device.vertex_location_count &&
           std::ranges::find(attributes, location, &Attribute::location) == attributes.end();
  };

  const std::span<Attribute> lowered = scratch.allocate<Attribute>(2 * attributes.size());
  std::size_t count = 0;
  for (Attribute attribute : attributes) {
    const WordFormats formats = word_formats(attribute.format).value_or(WordFormats{attribute.format});
    attribute.format = formats.first;
    lowered[count++] = attribute;
    if (formats.second != VK_FORMAT_UNDEFINED && is_free(attribute.location + 1)) {
      attribute.format = formats.second;
      attribute.location += 1;
      attribute.offset += bytes_per_location;
      lowered[count++] = attribute;
    }
  }
  return lowered.first(count);
}

VKAPI_ATTR void VKAPI_CALL set_vertex_input(VkCommandBuffer commands, std::uint32_t binding_count,
                                            const VkVertexInputBindingDescription2EXT* bindings,
                                            std::uint32_t attribute_count,
                                            const VkVertexInputAttributeDescription2EXT* given) {
  const Device& device = device_of(commands);
  Scratch scratch;
  std::span attributes(given, attribute_count);
  if (device.emulates_int64) {
    try {
      attributes = lower_attributes(device, attributes, scratch);
    } catch (const std::bad_alloc&) {
      device.instance->log.write(LogLevel::error, "out of memory while lowering vertex formats");
    }
  }
  device.next.CmdSetVertexInputEXT(commands, binding_count, bindings, static_cast<std::uint32_t>(attributes.size()),
                                   attributes.data());
}

// Every device fetches the word formats: the specification requires it.
bool is_emulated_format(const Instance& instance, VkPhysicalDevice physical_device, VkFormat format) {
  return word_formats(format) && instance.emulates_int64(physical_device);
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
