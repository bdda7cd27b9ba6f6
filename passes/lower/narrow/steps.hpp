// The steps of lowering 8- and 16-bit types, in the order in which they run.
#pragma once

#include "passes/lower/narrow/builder.hpp"

namespace hone::passes::narrow {

class MemoryTypes;

// Throws for cooperative types, images and the like.
void refuse_unlowerable(ir::Module& module, const Targets& targets);

// Integer specialization constants stay constants, in words. What is converted to or from a half moves into code.
void lower_spec_constants(NarrowBuilder& builder, Result& result);

// Leaves lowered values only in instructions that move them, and in the bitcasts that mark their words.
void lower_operations(NarrowBuilder& builder);

// Has each access to memory whose type is about to change load or store that type, and convert.
void lower_memory(NarrowBuilder& builder, MemoryTypes& types, Result& result);

// The families of lower_operations(). Each builds before the instruction and gives its replacement, or null if the
// instruction is of another family.
Value lower_integer_operation(NarrowBuilder& builder, Instruction instruction);
Value lower_half_operation(NarrowBuilder& builder, Instruction instruction);
Value lower_integer_dot(NarrowBuilder& builder, ir::IntegerDot dot);

// How the operand at `position` of an integer operation must be extended; nothing for another instruction.
std::optional<Extension> operand_extension(Op op, std::uint32_t position);

}  // namespace hone::passes::narrow
