#pragma once

#include "ir/deref.hpp"

namespace hone::passes {

// Copies leaf by leaf between two paths whose types differ at most in layout. Their wildcards pair up in order.
void copy_leaves(ir::Builder& builder, const ir::Deref& target, const ir::Deref& source);

// Whether a load, store or copy has no memory operand that changes its meaning.
bool has_only_hints(ir::Instruction access);

}  // namespace hone::passes
