// Modf and Frexp give their second result through a pointer, where most code expects only a store to write.
#pragma once

#include "ir/builder.hpp"

namespace hone::passes {

// The type that a Modf or Frexp writes through its pointer. Null for any other instruction, and for an untyped pointer.
[[nodiscard]] ir::Type stored_result_type(ir::Instruction instruction);

// A store through a buffer address must state an alignment, and the call has none: this gives a component's.
void store_aligned(ir::Builder& builder, ir::Value pointer, ir::Value result);

// Replaces such a call with the form that returns a struct, and a store.
void store_second_result(ir::Builder& builder, ir::Instruction call);

}  // namespace hone::passes
