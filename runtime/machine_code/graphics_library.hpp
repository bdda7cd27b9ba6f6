// A vertex or fragment shader compiled alone, so that the driver cannot shift or drop work for a partner's sake.
#pragma once

#include <vector>

#include "runtime/device/interface.hpp"
#include "runtime/device/objects.hpp"

namespace hone::machine_code {

// The pipeline library keeps its statistics. Throws runtime::DeviceError.
VkPipeline create_graphics_library(runtime::Objects& objects, const VkPipelineShaderStageCreateInfo& stage,
                                   VkPipelineLayout layout, const runtime::Interface& interface);

}  // namespace hone::machine_code
