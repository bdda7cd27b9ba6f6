#pragma once

#include <vector>

#include "ir/module.hpp"

namespace hone::backend {

// Encodes the module, with dense ids and only the types and constants that something uses.
// Throws ir::UnsupportedModule if it has outgrown SPIR-V's limits.
std::vector<ir::Word> write_spirv(ir::Module& module);

}  // namespace hone::backend
