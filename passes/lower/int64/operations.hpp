// The three families of instructions that lower_operations() expands. Each function builds before the instruction
// and gives its replacement, or the instruction itself if it is changed in place or may stay.
#pragma once

#include "passes/lower/int64/division.hpp"
#include "passes/lower/int64/steps.hpp"

namespace hone::passes::int64 {

// 0 for an instruction of another family.
Classes arithmetic_class(Instruction instruction);
Value lower_arithmetic(WordBuilder& builder, Divider& divider, Instruction instruction);

Classes subgroup_class(Instruction instruction);
Value lower_subgroup(WordBuilder& builder, Wide wide, Instruction instruction);
// Across the invocations that a reduction or scan covers. The first is unsigned, and the second goes in their order.
Pair maximum_across(WordBuilder& builder, Instruction instruction, Pair value);
using Combine = std::function<Pair(Pair, Pair)>;
Pair fold_across(WordBuilder& builder, Instruction instruction, Pair value, Pair identity, const Combine& combine);

// Everything else but phis.
Value lower_plumbing(WordBuilder& builder, Wide wide, Instruction instruction);

// Replaces the 64-bit operands from `first` on by their low words.
void narrow_operands(WordBuilder& builder, Instruction instruction, std::uint32_t first);

}  // namespace hone::passes::int64
