// The steps of lowering, in the order in which they run. All but lower_operations() serve full lowering alone, which
// ends by making each 64-bit integer a uvec2 (retype/rewrite_types.hpp). Those that take a Wide serve doubles too.
#pragma once

#include "passes/lower/int64/classes.hpp"
#include "passes/lower/int64/pair.hpp"
#include "passes/lower/retype/common.hpp"

namespace hone::passes::int64 {

// The kind of 64-bit scalar that is being lowered.
struct Wide {
  Op scalar;
  std::string_view feature;

  // Whether a type is that scalar, or a vector of it.
  bool operator()(Type type) const { return type && type.scalar().is(scalar) && type.width() == 64; }
  [[nodiscard]] bool is_vector(Type type) const { return (*this)(type) && type.is_vector(); }
  [[nodiscard]] bool is_triple(Type type) const { return (*this)(type) && type.components() == 3; }
  [[nodiscard]] bool is_float() const { return scalar == Op::TypeFloat; }
  [[noreturn]] void refuse(Instruction instruction, const std::string& reason) const {
    retype::refuse(feature, instruction, reason);
  }
};
inline constexpr Wide integers{Op::TypeInt, "Int64"};
inline constexpr Wide doubles{Op::TypeFloat, "Float64"};

// The steps as far as lower_printing(), and the rest.
void prepare_to_remove(WordBuilder& builder, Wide wide, Result& result);
void remove_wide_type(WordBuilder& builder, Wide wide, Result& result);

// Throws for atomics, images and the like.
void refuse_unlowerable(ir::Module& module, Wide wide);

// Splits 64-bit specialization constants, and computes in functions what is derived from them.
void lower_spec_constants(WordBuilder& builder, Wide wide, Result& result);

// Has debugPrintfEXT print words in place of 64-bit integers, and singles in place of doubles.
void lower_printing(WordBuilder& builder, Wide wide, Result& result);

// Each invocation may pick its own component of a push constant vector, but not its own element of the array that the
// vector is about to become.
void load_push_constant_vectors_whole(ir::Module& module, Wide wide);

// Gives uniform blocks and stage interfaces that hold 64-bit vectors a type made of uvec4.
void repack_vectors(WordBuilder& builder, Wide wide, Result& result);

// With all classes, leaves 64-bit values only in instructions that move them, and in bitcasts to and from uvec2.
bool lower_operations(WordBuilder& builder, Wide wide, Classes classes);

// What the steps share.

using retype::add_note;
using retype::extended_number;
using retype::find_type_use;
using retype::shares_outputs;

// Whether a value of a type has such scalars in it.
struct WideContents : retype::TypeContents {
  WideContents(const ir::Module& module, Wide wide) : TypeContents(module, wide) {}
};

}  // namespace hone::passes::int64
