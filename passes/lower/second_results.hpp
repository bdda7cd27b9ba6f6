// Modf and Frexp give their second result through a pointer, where most code expects only a store to write.
#pragma once

#include "ir/builder.hpp"

namespace hone::passes {

// The type that a Modf or Frexp writes through its pointer. Null for any other instruction, and for an untyped pointer.
[[nodiscard]] ir::Type stored_result_type(ir::Instruction instruction);

// Replaces such a call with the form that returns a struct, and a store.
void store_second_result(ir::Builder& builder, ir::Instruction call);

}  // namespace hone::passes
