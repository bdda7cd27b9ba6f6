// The calling patterns of Vulkan's C API.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <iterator>
#include <string_view>
#include <vector>

namespace hone::runtime {

// Throws DeviceError unless the call succeeded. `action` completes "cannot ...".
void check(VkResult result, std::string_view action);

template <class Range>
std::uint32_t count_of(const Range& range) {
  return static_cast<std::uint32_t>(std::size(range));
}

template <class T, class Function, class... Arguments>
std::vector<T> enumerate(Function function, Arguments... arguments) {
  std::uint32_t count = 0;
  function(arguments..., &count, nullptr);
  std::vector<T> items(count);
  function(arguments..., &count, items.data());
  items.resize(count);
  return items;
}

template <class Properties>
Properties query_properties(VkPhysicalDevice device, VkStructureType type) {
  Properties properties{type};
  VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &properties};
  vkGetPhysicalDeviceProperties2(device, &all);
  return properties;
}

}  // namespace hone::runtime
