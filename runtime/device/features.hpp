// The extensions and features of a physical device.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/device/device.hpp"

namespace hone::runtime {

// The minor version of Vulkan that both the device and Hone's headers have.
[[nodiscard]] std::uint32_t usable_minor_version(VkPhysicalDevice device);

struct FeatureStruct;

// Everything that a device offers, and the part of it to enable in the form that vkCreateDevice takes.
class Features {
 public:
  // Throws DeviceError where the device cannot have all of `wanted` at once. See DeviceOptions.
  explicit Features(VkPhysicalDevice device, const Abilities& wanted = {}, bool with_shader_extensions = false);
  Features(const Features&) = delete;
  Features& operator=(const Features&) = delete;

  [[nodiscard]] const Abilities& offered() const { return offered_; }
  [[nodiscard]] const Abilities& enabled() const { return enabled_; }
  [[nodiscard]] const std::vector<const char*>& extensions() const { return extensions_; }
  [[nodiscard]] const VkPhysicalDeviceFeatures2& chain() const { return chain_; }

 private:
  struct Queried {
    const FeatureStruct* kind;
    std::vector<std::uint64_t> bytes;
  };

  void add(const std::string& name);
  void query_features(VkPhysicalDevice device);
  void query_properties(VkPhysicalDevice device);
  void link(const Abilities& extensions);
  void enable_extension(std::string_view name);
  void enable_provider(std::string_view feature);
  void enable_features(const Abilities& wanted);
  void check_robustness(VkPhysicalDevice device) const;
  [[nodiscard]] bool is_available(const FeatureStruct& kind, const Abilities& extensions) const;

  std::uint32_t minor_version_;
  Abilities offered_;
  Abilities enabled_;
  std::vector<const char*> extensions_;
  VkPhysicalDeviceFeatures2 chain_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  std::vector<Queried> structs_;
};

}  // namespace hone::runtime
