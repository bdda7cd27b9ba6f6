// What emulating types changes in the features of a device, and in its creation.
#pragma once

#include "runtime/layer/objects.hpp"
#include "runtime/layer/structures.hpp"

namespace hone::layer {

// Those of `wanted` that the driver lacks.
[[nodiscard]] TypeFeatures missing_features(const Instance& instance, VkPhysicalDevice physical_device,
                                            TypeFeatures wanted);

// The float controls of emulated types are the lowered code's own doing.
void offer_float_controls(TypeFeatures emulated, void* chain);

// Emulated 8- and 16-bit storage needs buffers that start at a word.
void align_buffers(TypeFeatures emulated, VkPhysicalDeviceLimits& limits);

// The name of a feature that is asked for and cannot be had beside the emulated ones; null if there is none.
[[nodiscard]] const char* find_hidden_feature(const VkDeviceCreateInfo& info, TypeFeatures emulated);

// Leaves in `info` what the driver has to know of.
void remove_emulated_features(const Instance& instance, VkPhysicalDevice physical_device, TypeFeatures emulated,
                              VkDeviceCreateInfo& info, Scratch& scratch);

}  // namespace hone::layer
