// The 64-bit vertex formats of a device that emulates shaderInt64 or shaderFloat64.
#pragma once

#include "runtime/layer/objects.hpp"
#include "runtime/layer/structures.hpp"

namespace hone::layer {

// Points `state`, which may be null, at a copy without emulated formats.
void lower_vertex_input(const Device& device, const VkPipelineVertexInputStateCreateInfo*& state, Scratch& scratch);

}  // namespace hone::layer
