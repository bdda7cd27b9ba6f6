// Drops the subgroup operations that only pass round a value which every invocation has already.
//
//   n = subgroupBroadcastFirst(push.count);    =>    n = push.count;
#include "ir/analysis/uniformity.hpp"
#include "ir/pass.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

using namespace ir;

// The operand that is also the result if it is uniform; null for other instructions.
Value passed_round(Instruction operation) {
  switch (operation.op()) {
    case Op::GroupNonUniformAll:
    case Op::GroupNonUniformAny:
    case Op::GroupNonUniformBroadcast:
    case Op::GroupNonUniformBroadcastFirst:
    case Op::GroupNonUniformShuffle:
    case Op::GroupNonUniformShuffleXor: return Binary(operation).right();  // after the scope
    case Op::GroupNonUniformSMin:
    case Op::GroupNonUniformUMin:
    case Op::GroupNonUniformSMax:
    case Op::GroupNonUniformUMax:
    case Op::GroupNonUniformBitwiseAnd:
    case Op::GroupNonUniformBitwiseOr:
    case Op::GroupNonUniformLogicalAnd:
    case Op::GroupNonUniformLogicalOr: {
      const GroupArithmetic arithmetic(operation);
      return arithmetic.operation() == spv::GroupOperation::Reduce ? arithmetic.value() : Value();
    }
    default: return {};
  }
}

bool drop_operations(Function function) {
  std::optional<Uniformity> uniformity;
  bool progress = false;
  function.for_each_instruction([&](Instruction operation) {
    const Value value = passed_round(operation);
    if (!value || value.is_undefined() || value.type() != operation.type() || operation.is_pinned() ||
        operation.has_flag(flag::non_uniform))
      return;
    if (!uniformity) uniformity.emplace(function);
    if (!uniformity->is_uniform(value)) return;
    operation.replace_with(value);
    progress = true;
  });
  return progress;
}

}  // namespace

bool opt_uniform_subgroups(Module& module) {
  const bool has_operations = std::ranges::any_of(module.capabilities, [](Capability capability) {
    return capability == Capability::GroupNonUniformVote || capability == Capability::GroupNonUniformBallot ||
           capability == Capability::GroupNonUniformShuffle || capability == Capability::GroupNonUniformArithmetic;
  });
  // Elsewhere a subgroup may hold invocations of several draws, each with its own push constants and descriptors.
  const auto computes = [](const ir::EntryPoint& entry) { return entry.model == spv::ExecutionModel::GLCompute; };
  return has_operations && !module.has_capability(Capability::Linkage) &&
         std::ranges::all_of(module.entry_points, computes) &&
         for_each_function(module, Preserves::control_flow, drop_operations);
}

}  // namespace hone::passes
