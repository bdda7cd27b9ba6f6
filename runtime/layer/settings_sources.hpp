// Where an instance's settings come from.
#pragma once

#include <string>
#include <vector>

#include "runtime/layer/settings.hpp"
#include "runtime/layer/vulkan_api.hpp"

namespace hone::layer {

struct GatheredSettings {
  Settings settings;
  std::vector<std::string> problems;  // one for each value that was ignored
};

// In the order of the Khronos layers: the environment overrides vk_layer_settings.txt, which overrides the
// application's VK_EXT_layer_settings.
[[nodiscard]] GatheredSettings gather_settings(const VkInstanceCreateInfo& info);

}  // namespace hone::layer
