// Replaces 64-bit integers by pairs of 32-bit words: altogether, or in chosen classes of operations.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hone/core.hpp"
#include "ir/module.hpp"

namespace hone::passes {

// "int64", then each class.
std::vector<std::string_view> int64_lowering_names();

// Names outside that list are ignored. Notes and split specialization constants go to `result`. Throws
// ir::CompileError for what has no 32-bit equivalent.
bool lower_int64(ir::Module& module, std::span<const std::string> names, Result& result);

}  // namespace hone::passes
