// The protocol between the Vulkan loader and a layer.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include "runtime/layer/vulkan_api.hpp"

namespace hone::layer {

// A command that the layer intercepts.
struct Hook {
  template <typename Function>
  Hook(std::string_view command, Function* implementation)
      : name(command), function(reinterpret_cast<PFN_vkVoidFunction>(implementation)) {}

  std::string_view name;
  PFN_vkVoidFunction function;
};

inline PFN_vkVoidFunction find_hook(std::span<const Hook> hooks, std::string_view name) {
  const auto found = std::ranges::find(hooks, name, &Hook::name);
  return found == hooks.end() ? nullptr : found->function;
}

// An instance shares its key with its physical devices, and a device with its queues and command buffers.
inline const void* dispatch_key(const void* handle) { return *static_cast<const void* const*>(handle); }

// Takes this layer's link off the list that the loader chains to a create info. The link names the next layer.
template <typename LoaderInfo>
auto* take_link(const void* chain, VkStructureType type) {
  const auto* found = static_cast<const LoaderInfo*>(chain);
  while (found->sType != type || found->function != VK_LAYER_LINK_INFO)
    found = static_cast<const LoaderInfo*>(found->pNext);
  auto* info = const_cast<LoaderInfo*>(found);
  auto* link = info->u.pLayerInfo;
  info->u.pLayerInfo = link->pNext;
  return link;
}

inline VkLayerInstanceLink* take_link(const VkInstanceCreateInfo& info) {
  return take_link<VkLayerInstanceCreateInfo>(info.pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
}

inline VkLayerDeviceLink* take_link(const VkDeviceCreateInfo& info) {
  return take_link<VkLayerDeviceCreateInfo>(info.pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
}

inline VkResult negotiate(VkNegotiateLayerInterface& interface, PFN_vkGetInstanceProcAddr instance_commands,
                          PFN_vkGetDeviceProcAddr device_commands) {
  constexpr std::uint32_t version = 2;
  if (interface.loaderLayerInterfaceVersion < version) return VK_ERROR_INITIALIZATION_FAILED;
  interface.loaderLayerInterfaceVersion = version;
  interface.pfnGetInstanceProcAddr = instance_commands;
  interface.pfnGetDeviceProcAddr = device_commands;
  interface.pfnGetPhysicalDeviceProcAddr = nullptr;
  return VK_SUCCESS;
}

// Answers a query of Vulkan's "count, then fill" kind.
template <typename Item>
VkResult enumerate(std::span<const Item> items, std::uint32_t* count, Item* out) {
  const auto available = static_cast<std::uint32_t>(items.size());
  *count = out ? std::min(*count, available) : available;
  if (out) std::copy_n(items.begin(), *count, out);
  return *count < available ? VK_INCOMPLETE : VK_SUCCESS;
}

}  // namespace hone::layer
