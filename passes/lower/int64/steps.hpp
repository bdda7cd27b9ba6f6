// The steps of lowering, in the order in which they run. All but lower_operations() serve full lowering alone, which
// ends by making each 64-bit integer a uvec2 (retype/rewrite_types.hpp).
#pragma once

#include "passes/lower/int64/classes.hpp"
#include "passes/lower/int64/pair.hpp"
#include "passes/lower/retype/common.hpp"

namespace hone::passes::int64 {

// Throws for atomics, images and the like.
void refuse_unlowerable(ir::Module& module);

// Splits 64-bit specialization constants, and computes in functions what is derived from them.
void lower_spec_constants(WordBuilder& builder, Result& result);

// Has debugPrintfEXT print words in place of 64-bit integers.
void lower_printing(WordBuilder& builder, Result& result);

// Each invocation may pick its own component of a push constant vector, but not its own element of the array that the
// vector is about to become.
void load_push_constant_vectors_whole(ir::Module& module);

// Gives uniform blocks and stage interfaces that hold 64-bit vectors a type made of uvec4.
void repack_vectors(WordBuilder& builder, Result& result);

// With all classes, leaves 64-bit values only in instructions that move them, and in bitcasts to and from uvec2.
bool lower_operations(WordBuilder& builder, Classes classes);

// What the steps share.

using retype::add_note;
using retype::extended_number;
using retype::find_type_use;
using retype::shares_outputs;

constexpr std::string_view feature = "Int64";

[[noreturn]] inline void refuse(Instruction instruction, const std::string& reason) {
  retype::refuse(feature, instruction, reason);
}

// Whether a value of a type has 64-bit integers in it.
struct WideContents : retype::TypeContents {
  explicit WideContents(const ir::Module& module) : TypeContents(module, is_wide) {}
};

}  // namespace hone::passes::int64
