// Which versions of SPIR-V go with which versions of Vulkan.
#pragma once

#include <algorithm>
#include <cstdint>

namespace hone::spirv {

inline constexpr std::uint32_t newest_vulkan_minor = 4;
inline constexpr std::uint32_t newest_spirv_minor = 6;

// The newest SPIR-V 1.N that every device of this Vulkan version takes.
constexpr std::uint32_t guaranteed_spirv_minor(std::uint32_t vulkan_minor) {
  constexpr std::uint32_t by_vulkan_minor[] = {0, 3, 5, 6};
  return by_vulkan_minor[std::min(vulkan_minor, 3U)];
}

// The oldest Vulkan 1.N that takes this SPIR-V version, if need be through VK_KHR_spirv_1_4.
constexpr std::uint32_t required_vulkan_minor(std::uint32_t spirv_minor) {
  constexpr std::uint32_t by_spirv_minor[] = {0, 1, 1, 1, 1, 2, 3};
  return by_spirv_minor[std::min(spirv_minor, newest_spirv_minor)];
}

}  // namespace hone::spirv
