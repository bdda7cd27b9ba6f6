// A lowered vertex shader reads its 64-bit numbers as 32-bit words, so their attributes must be fetched as words.
// `hone test` shares this with the layer.
#pragma once

#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "spirv/emulation.hpp"

namespace hone::layer {

// The formats that fetch the same bytes at one Location and, where they do not fit, at the next.
struct WordFormats {
  VkFormat first;
  VkFormat second = VK_FORMAT_UNDEFINED;
};

// Nothing unless the format is of an emulated type. Every device fetches these: the specification requires it.
inline std::optional<WordFormats> word_formats(VkFormat format, spirv::TypeFeatures emulated) {
  constexpr VkFormat two = VK_FORMAT_R32G32_UINT;
  constexpr VkFormat four = VK_FORMAT_R32G32B32A32_UINT;
  constexpr WordFormats by_components[] = {{two}, {four}, {four, two}, {four, four}};
  // For each count of components there are a UINT, a SINT and an SFLOAT format.
  if (format < VK_FORMAT_R64_UINT || format > VK_FORMAT_R64G64B64A64_SFLOAT) return {};
  const int index = format - VK_FORMAT_R64_UINT;
  if (!(emulated & (index % 3 == 2 ? spirv::feature::float64 : spirv::feature::int64))) return {};
  return by_components[index / 3];
}

// `location_count` is the device's maxVertexInputAttributes.
template <typename Attribute>
std::vector<Attribute> word_attributes(std::span<const Attribute> attributes, spirv::TypeFeatures emulated,
                                       std::uint32_t location_count) {
  constexpr std::uint32_t bytes_per_location = 16;
  // A format may be wider than the shader's input, whose next Location is then another attribute's, or none at all.
  const auto is_free = [&](std::uint32_t location) {
    return location < location_count &&
           std::ranges::find(attributes, location, &Attribute::location) == attributes.end();
  };

  std::vector<Attribute> lowered;
  for (Attribute attribute : attributes) {
    const WordFormats formats = word_formats(attribute.format, emulated).value_or(WordFormats{attribute.format});
    attribute.format = formats.first;
    lowered.push_back(attribute);
    if (formats.second != VK_FORMAT_UNDEFINED && is_free(attribute.location + 1)) {
      attribute.format = formats.second;
      attribute.location += 1;
      attribute.offset += bytes_per_location;
      lowered.push_back(attribute);
    }
  }
  return lowered;
}

}  // namespace hone::layer
