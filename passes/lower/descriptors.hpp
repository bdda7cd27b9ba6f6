// The parts of descriptors.cpp that legalizing HLSL shares.
#pragma once

#include "ir/module.hpp"

namespace hone::passes {

// Turns each extract from a loaded array or struct of descriptors into a load of that part.
bool load_descriptors_singly(ir::Module& module);

// Leaves only the shapes that Vulkan has. A struct of descriptors becomes a variable for each member, and an array of
// arrays becomes one array. Throws ir::CompileError.
bool legalize_descriptor_shapes(ir::Module& module);

}  // namespace hone::passes
