// The Vulkan side of a Device, for code that records its own commands.
#pragma once

#include <vulkan/vulkan_core.h>

#include <functional>
#include <mutex>
#include <string>

#include "runtime/device/calls.hpp"
#include "runtime/device/device.hpp"
#include "runtime/device/instance.hpp"

namespace hone::runtime {

class Features;

class Context {
 public:
  explicit Context(const DeviceOptions& options);
  ~Context();

  [[nodiscard]] Instance& instance() { return instance_; }
  [[nodiscard]] VkPhysicalDevice physical() const { return instance_.devices()[info_.index]; }
  [[nodiscard]] VkDevice device() const { return device_; }
  [[nodiscard]] const DeviceInfo& info() const { return info_; }
  [[nodiscard]] const Abilities& enabled() const { return enabled_; }
  [[nodiscard]] const VkPhysicalDeviceLimits& limits() const { return properties_.limits; }
  [[nodiscard]] const VkQueueFamilyProperties& queue_properties() const { return queue_properties_; }

  // Loads a function that the loader does not export.
  template <class Function>
  [[nodiscard]] Function load(const char* name) const {
    const PFN_vkVoidFunction function = vkGetDeviceProcAddr(device_, name);
    if (!function) throw DeviceError(std::string("the driver lacks ") + name);
    return reinterpret_cast<Function>(function);
  }

  // Records commands, runs them and waits. Their writes are then visible to the host and to later commands.
  void submit(const std::function<void(VkCommandBuffer)>& record);
  // Also returns the seconds that they took, by the device's timestamps where it has them.
  double submit_timed(const std::function<void(VkCommandBuffer)>& record);

 private:
  VkResult open(const Features& features);

  Instance instance_;
  DeviceInfo info_;
  Abilities enabled_;
  VkPhysicalDeviceProperties properties_{};
  VkQueueFamilyProperties queue_properties_{};
  std::uint32_t queue_family_ = 0;
  VkDevice device_ = VK_NULL_HANDLE;
  VkQueue queue_ = VK_NULL_HANDLE;
  std::mutex queue_mutex_;
};

#define HONE_LOAD(context, function) (context).load<PFN_##function>(#function)

// Orders all earlier commands before all later ones and before the host.
void full_barrier(VkCommandBuffer commands);

}  // namespace hone::runtime
