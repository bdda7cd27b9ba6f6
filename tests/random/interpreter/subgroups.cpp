// Subgroup operations, over the invocations that would run together with maximal reconvergence.
#include "tests/random/interpreter/machine.hpp"

namespace hone::random::interpreter {
namespace {

using namespace spv;

// An operation on two lanes, and the value that leaves the other as it is.
struct Reduction {
  Word op;
  std::uint64_t identity;
};

Reduction reduction_for(Word op, Word width) {
  const std::uint64_t sign = 1ULL << (width - 1);
  switch (op) {
    case OpGroupNonUniformAll: return {OpLogicalAnd, 1};
    case OpGroupNonUniformAny: return {OpLogicalOr, 0};
    case OpGroupNonUniformIAdd: return {OpIAdd, 0};
    case OpGroupNonUniformBitwiseOr: return {OpBitwiseOr, 0};
    case OpGroupNonUniformBitwiseXor: return {OpBitwiseXor, 0};
    case OpGroupNonUniformUMin: return {first_extended_op + GLSLstd450UMin, ~0ULL};
    case OpGroupNonUniformUMax: return {first_extended_op + GLSLstd450UMax, 0};
    case OpGroupNonUniformSMin: return {first_extended_op + GLSLstd450SMin, sign - 1};
    case OpGroupNonUniformSMax: return {first_extended_op + GLSLstd450SMax, sign};
    default: fail("the interpreter lacks opcode " + std::to_string(op));
  }
}

}  // namespace

Value Machine::subgroup_operation(const Instruction& at, std::span<Invocation* const> group) {
  const Word size = launch_.subgroup_size;
  std::vector<const Invocation*> active;
  for (const Invocation* each : group)
    if (each->index / size == self_->index / size) active.push_back(each);
  if (at.op == OpGroupNonUniformElect) return {Lane::of(active[0] == self_, 1)};

  const Word id = at.operands.back();
  const auto operand_of = [&](const Invocation* each) -> const Value& {
    return is_shared_[id] ? shared_values_[id] : each->values[id];
  };
  const Value& first = operand_of(active[0]);
  if (at.op == OpGroupNonUniformBroadcastFirst) return first;
  if (at.op == OpGroupNonUniformBallot) {
    Value words(4, Lane::of(0, 32));
    for (const Invocation* each : active) words[0].bits |= defined(operand_of(each)[0]) << each->index % size;
    return words;
  }
  if (at.op == OpGroupNonUniformAllEqual) {
    Lane are_equal = Lane::of(1, 1);
    for (const Invocation* each : active)
      for (std::size_t i = 0; i < first.size(); ++i)
        are_equal = evaluate(OpLogicalAnd, 1, are_equal, evaluate(OpIEqual, 1, first[i], operand_of(each)[i]));
    return {are_equal};
  }

  const Word width = types_[at.type].scalars[0].width;
  const Reduction reduction = reduction_for(at.op, width);
  const Word extent = at.operands.size() > 2 ? at.operands[1] : Word{GroupOperationReduce};
  Value result(first.size(), Lane::of(reduction.identity, width));
  for (const Invocation* each : active) {
    if (each == self_ && extent == GroupOperationExclusiveScan) break;
    for (std::size_t i = 0; i < result.size(); ++i)
      result[i] = evaluate(reduction.op, width, result[i], operand_of(each)[i]);
    if (each == self_ && extent == GroupOperationInclusiveScan) break;
  }
  return result;
}

}  // namespace hone::random::interpreter
