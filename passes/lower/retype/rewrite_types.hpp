// The one way in which lowerings replace a scalar type throughout a module.
//
// A lowering first rewrites the operations on its type, until values of it are only moved (loaded, stored, passed,
// put into composites and taken out) or bitcast to and from what will replace it. rewrite_types() then changes every
// type, constant and variable, and drops those bitcasts.
//
//   A scalar becomes   Its vector becomes                      Its matrix becomes
//   a scalar           a vector                                a matrix if that is a float, else an array of columns
//   a vector           an array, with a stride where laid out  an array of columns
//
// Offsets, strides and indices stay as they are. A MatrixStride becomes the stride of the array of columns, so a
// row-major matrix in memory is for the lowering to replace first.
#pragma once

#include <functional>

#include "passes/lower/retype/common.hpp"

namespace hone::passes::retype {

struct TypeMapping {
  // What a scalar type becomes; null if it stays. Constants keep their bits, the low ones first in a vector.
  std::function<Type(Type scalar)> scalar;
  // Optional, for memory that needs more than the above: what a pointer type is to point at, before that is mapped.
  std::function<Type(Type pointer)> pointee = {};
  // Optional: what replaces a specialization constant of a mapped type as an array's length or a mode's operand.
  std::function<Value(Value spec_constant)> count = {};
  // Even a matrix of floats becomes an array of columns.
  bool splits_matrices = false;
};

void rewrite_types(ir::Builder& builder, const TypeMapping& mapping);

}  // namespace hone::passes::retype
