#pragma once

#include "ir/module.hpp"

namespace hone::passes {

// Gives the functions of `target` their blocks, from those of `source`. `target` has the declarations of `source`,
// under `declaration_ids`, but more of its constants may be known. What they rule out is never looked at:
//
//   a = load();
//   if ((FEATURES & 1) != 0) a = shade(a);           a = load();
//   if ((FEATURES & 2) != 0) a = blur(a);      =>    a = blur(a);         with FEATURES = 2
//   store(a);                                        store(a);
void copy_reached_code(ir::Module& source, ir::Module& target, const ir::IdMap<ir::Id>& declaration_ids);

}  // namespace hone::passes
