// The steps that doubles need besides those of passes/lower/int64/, in the order in which they run.
#pragma once

#include "passes/lower/float64/routines.hpp"
#include "passes/lower/int64/steps.hpp"

namespace hone::passes::float64 {

// What the entry points' execution modes ask of floats of one width.
struct FloatMode {
  bool rounds_toward_zero = false;
  bool flushes_denormals = false;
  bool is_disputed = false;  // among the entry points
};
struct FloatModes {
  FloatMode of_singles;
  FloatMode of_doubles;
};

// Leaves doubles only in instructions that move them, and in bitcasts.
void lower_computations(WordBuilder& builder, const FloatModes& modes);

// Makes each matrix of doubles an array of its columns, or in row-major memory of its rows.
void lower_matrices(WordBuilder& builder);

// What the steps share.

inline bool is_double_matrix(Type type) { return type.is(Op::TypeMatrix) && doubles(type.element()); }

// A subgroup vote or arithmetic on doubles. Null for any other instruction.
Value lower_subgroup_computation(Routines& routines, Instruction instruction);

}  // namespace hone::passes::float64
