#pragma once

#include "ir/deref.hpp"

namespace hone::passes {

// Copies leaf by leaf between two paths whose types differ at most in layout. Their wildcards pair up in order.
void copy_leaves(ir::Builder& builder, const ir::Deref& target, const ir::Deref& source);

}  // namespace hone::passes
