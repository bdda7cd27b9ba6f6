#pragma once

#include <vector>

#include "backend/numbering.hpp"
#include "ir/module.hpp"

namespace hone::backend {

// Encodes the module, with only the types and constants that something uses.
// Throws ir::UnsupportedModule if it has outgrown SPIR-V's limits.
std::vector<ir::Word> write_spirv(ir::Module& module, IdStyle style = IdStyle::dense);

}  // namespace hone::backend
