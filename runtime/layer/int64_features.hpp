// What emulating shaderInt64 changes in the creation of a device.
#pragma once

#include "runtime/layer/structures.hpp"

namespace hone::layer {

[[nodiscard]] bool requests_int64_atomics(const VkDeviceCreateInfo& info);

void remove_int64_feature(VkDeviceCreateInfo& info, Scratch& scratch);

}  // namespace hone::layer
