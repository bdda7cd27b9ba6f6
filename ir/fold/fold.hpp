// Evaluates operations on constants. What SPIR-V leaves undefined is not folded.
#pragma once

#include <array>
#include <optional>

#include "ir/views.hpp"

namespace hone::ir {

// The scalars of a constant scalar, vector or matrix (column after column), zero-extended. A result that is a
// struct has its members one after the other.
struct Lanes {
  static constexpr std::uint32_t capacity = 16;

  std::array<std::uint64_t, capacity> bits;
  std::uint32_t count = 0;
  std::uint32_t rows = 0;
  std::uint32_t width = 0;

  // A scalar stands for any component.
  std::uint64_t operator[](std::uint32_t lane) const { return bits[lane < count ? lane : 0]; }
};

std::optional<Lanes> lanes_of(Value constant);
Value constant_from(Type type, const Lanes& lanes);

// For operations whose operands are all ids.
std::optional<Lanes> evaluate(Op op, Type type, std::span<const Lanes> operands, Flags flags = 0);

// Null unless the operands are constants and the module may hold the result.
Value fold(Op op, Type type, std::span<const Value> operands, Flags flags = 0);
// The same for an existing instruction, shuffles, extracts and inserts included.
Value fold(Instruction instruction);
// The same for one that is described: `operands` as in an instruction with this opcode.
Value fold_operands(Op op, Type type, const Operands& operands, Flags flags = 0);

// The false of a LogicalAnd or the true of a LogicalOr, among what known(Value) makes of its operands; null otherwise.
template <class Known>
Value deciding_operand(Instruction operation, Known known) {
  if (!operation.is(Op::LogicalAnd) && !operation.is(Op::LogicalOr)) return {};
  for (const Value side : {known(Binary(operation).left()), known(Binary(operation).right())})
    if (side.splat_bits() == operation.is(Op::LogicalOr)) return side;
  return {};
}

// Whether each operand of a shuffle or construct has the components that its type's components() says, as one whose
// length is an id (SPV_EXT_long_vector) has not.
bool has_counted_parts(Instruction instruction);

// Replaces a specialization constant by its value. One that is the workgroup size stays itself, to stay that.
void become_constant(Value spec_constant, Value constant);

constexpr std::uint64_t low_bits(std::uint32_t count) { return count >= 64 ? ~0ULL : (1ULL << count) - 1; }
constexpr std::int64_t sign_extend(std::uint64_t bits, std::uint32_t width) {
  return static_cast<std::int64_t>(bits << (64 - width)) >> (64 - width);
}

// The parts of evaluate(). Each fills in `result`, whose shape is given, or gives false.
bool evaluate_integer(Op op, std::span<const Lanes> operands, Lanes& result);
bool evaluate_float(Op op, std::span<const Lanes> operands, FloatRules rules, Flags flags, Lanes& result);

}  // namespace hone::ir
