// What is known about the memory behind a pointer, and about moving or dropping an instruction.
#pragma once

#include "ir/deref.hpp"

namespace hone::ir {

// A conversion with a rounding mode may have no other use than its store.
inline bool is_only_for_its_store(Value value) { return value.has_decoration(Decoration::FPRoundingMode); }

// A block, or an array of them.
inline bool is_block(Value variable) {
  return variable.type().pointee().without_arrays().has_decoration(Decoration::Block);
}

// Nothing changes it while the shader runs.
bool is_read_only(Value pointer);
// Function or Private memory, which no other invocation sees.
bool is_invocation_private(Value pointer);
// Decorated Volatile or Coherent, itself or in a member.
bool is_marked_ordered(Instruction declared);
// A load or store that must happen as written: volatile, coherent, or with availability or visibility operands.
bool is_ordered_access(Instruction access);
// It gives the same wherever and however often it runs.
inline bool is_constant_load(Load load) { return is_read_only(load.pointer()) && !is_ordered_access(load); }
// A fetch, sample or gather that may see writes, so that it is not pure although its opcode is.
bool is_ordered_sample(Instruction sample);
// A load of shared memory, which is coherent without a decoration unless the module has the Vulkan memory model.
// A loop may be waiting for another invocation to change what it reads.
bool may_be_awaited(Instruction load);
// A helper invocation's stores to buffers and images have none, and any invocation of a fragment shader may be one.
bool may_have_no_effect(Store store);
// Whether a write through one pointer can change what the other reads.
bool may_alias(Value a, Value b);

// Whether the result of one instruction is good enough for the users of another that computes or loads the same.
inline bool is_as_strict(Value candidate, Value original) {
  const Flags different = candidate.flags() ^ original.flags();
  return !(different & flag::fast_math_mode) && !(different & candidate.flags() & flag::relaxed_precision);
}

// Must run even if nothing uses its result.
bool has_side_effects(Instruction instruction);
// May run, with the same result, where the original program did not run it.
bool can_speculate(Instruction instruction);

}  // namespace hone::ir
