// The Vulkan instance: drivers, the validation layer and the ranking of devices.
#pragma once

#include <vulkan/vulkan_core.h>

#include <mutex>
#include <string>
#include <vector>

#include "runtime/device/device.hpp"

namespace hone::runtime {

class Instance {
 public:
  explicit Instance(bool validate);
  ~Instance();

  // In the order of list_devices().
  [[nodiscard]] const std::vector<VkPhysicalDevice>& devices() const { return devices_; }
  [[nodiscard]] DeviceInfo describe(std::uint32_t index) const;
  // See DeviceOptions::selector.
  [[nodiscard]] DeviceInfo select(std::string selector) const;
  // One that the loader does not export; null where no driver has it.
  [[nodiscard]] PFN_vkVoidFunction function(const char* name) const { return vkGetInstanceProcAddr(instance_, name); }
  [[nodiscard]] std::vector<std::string> take_validation_errors();

 private:
  void listen_to_validation();

  VkInstance instance_ = VK_NULL_HANDLE;
  VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
  std::vector<VkPhysicalDevice> devices_;
  std::mutex errors_mutex_;
  std::vector<std::string> errors_;
};

}  // namespace hone::runtime
