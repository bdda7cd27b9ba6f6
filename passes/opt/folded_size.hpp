#pragma once

#include "ir/region_cloner.hpp"

namespace hone::passes {

// About how many of the callee's instructions would remain, once this call's constant arguments had been folded into
// a copy of it. `constants` is only room to work in.
std::int64_t folded_size(ir::Call call, ir::RegionCloner& constants);

}  // namespace hone::passes
