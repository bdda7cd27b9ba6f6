// Subgroup votes and arithmetic. Moving a double between invocations is the same as moving an integer.
#include <limits>

#include "passes/lower/float64/steps.hpp"
#include "passes/lower/int64/operations.hpp"

namespace hone::passes::float64 {
namespace {

enum class Kind : std::uint8_t { none, vote, add, multiply, minimum, maximum };

Kind kind_of(Op op) {
  using enum Op;
  // clang-format off
  switch (op) {
    case SubgroupAllEqualKHR: case GroupNonUniformAllEqual: case GroupNonUniformPartitionNV: return Kind::vote;
    case GroupNonUniformFAdd: case GroupFAdd: case GroupFAddNonUniformAMD: return Kind::add;
    case GroupNonUniformFMul: case GroupFMulKHR: return Kind::multiply;
    case GroupNonUniformFMin: case GroupFMin: case GroupFMinNonUniformAMD: return Kind::minimum;
    case GroupNonUniformFMax: case GroupFMax: case GroupFMaxNonUniformAMD: return Kind::maximum;
    default: return Kind::none;
  }
  // clang-format on
}

// Leaves a vote on the bits, in which the two zeros agree. A NaN equals nothing.
Value lower_vote(WordBuilder& builder, Instruction vote) {
  const Instruction on_bits = builder.module.clone(vote);
  const ir::Use use{on_bits, vote.is(Op::GroupNonUniformAllEqual) ? 1U : 0U};
  const Value value = use.value();
  Expr are_numbers = builder.wrap(builder.module.bool_constant(true));
  use.set(from_lanes(builder, value.type(), [&](Word lane) {
    const Pair bits = split(builder, lane_of(builder, value, lane));
    const Pair size = magnitude(bits);
    are_numbers = both(are_numbers, !is_nan(size));
    return join({bits.low, select(is_zero(size), 0, bits.high)}, value.type().scalar());
  }));
  builder.insert(on_bits);
  return vote.type().is_bool() ? both(builder.wrap(on_bits), are_numbers).value : on_bits;
}

// As unsigned keys that count up from minus infinity, which is the identity and stands in for a NaN.
Pair largest(WordBuilder& builder, Instruction instruction, Pair value) {
  const Pair lowest = pair_constant(builder, ~ir::encode_float(-std::numeric_limits<double>::infinity(), 64));
  const auto flip = [](Pair bits, Expr reverses) { return bits ^ Pair{reverses, reverses | sign_bit}; };
  const Pair key = flip(value, sign_mask(value.high)) - lowest;
  const Pair counted = select(is_nan(magnitude(value)), pair_constant(builder, 0), key);
  const Pair winner = maximum_across(builder, instruction, counted) + lowest;
  return flip(winner, ~sign_mask(winner.high));
}

}  // namespace

Value lower_subgroup_computation(Routines& routines, Instruction instruction) {
  WordBuilder& builder = routines.builder;
  const Kind kind = kind_of(instruction.op());
  if (kind == Kind::none) return {};
  if (kind == Kind::vote) return lower_vote(builder, instruction);
  return from_lanes(builder, instruction.type(), [&](Word lane) {
    const Real value{&routines, split(builder, lane_of(builder, ir::GroupArithmetic(instruction).value(), lane))};
    const Type type = instruction.type().scalar();
    if (kind == Kind::maximum) return join(largest(builder, instruction, value.bits), type);
    if (kind == Kind::minimum) return join(negated(largest(builder, instruction, negated(value.bits))), type);
    const auto combine = [&](Pair a, Pair b) {
      return value.with(a).after(kind == Kind::add ? Routine::add : Routine::multiply, value.with(b)).bits;
    };
    return join(fold_across(builder, instruction, value.bits, value.constant(kind == Kind::add ? 0 : 1).bits, combine),
                type);
  });
}

}  // namespace hone::passes::float64
