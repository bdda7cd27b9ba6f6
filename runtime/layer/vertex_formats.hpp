// A lowered vertex shader reads its 64-bit integers as 32-bit words, so their attributes must be fetched as words.
#pragma once

#include "runtime/layer/objects.hpp"
#include "runtime/layer/structures.hpp"

namespace hone::layer {

// Points `state`, which may be null, at a copy without 64-bit integer formats.
void lower_vertex_input(const Device& device, const VkPipelineVertexInputStateCreateInfo*& state, Scratch& scratch);

}  // namespace hone::layer
