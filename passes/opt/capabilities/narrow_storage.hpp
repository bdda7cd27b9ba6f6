#pragma once

#include "ir/module.hpp"

namespace hone::passes {

// For Float16, Int16 or Int8: whether the module does no more with that type than its storage capabilities allow,
// which is to load it, store it and convert its width. False for any other capability.
bool is_only_stored(ir::Module& module, ir::Capability arithmetic);

}  // namespace hone::passes
