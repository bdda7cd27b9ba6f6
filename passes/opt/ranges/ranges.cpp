// Drops the integer work that known bits and ranges make needless, and makes divisions cheaper.
//
//   x = v & 15;                        x = v & 15;
//   if (x < 16) r = min(x, 255);  =>   if (true) r = x;
#include "ir/analysis/ranges.hpp"

#include "ir/pass.hpp"
#include "passes/opt/ranges/division.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

using namespace ir;

// The operand that the result always equals; null if there is none.
Value passed_operand(Instruction instruction, const Ranges& ranges) {
  const Op op = instruction.op();
  const std::uint32_t width = instruction.type().width();
  const bool is_signed = op == Op::GlslSMin || op == Op::GlslSMax || op == Op::GlslSClamp;
  const auto is_at_most = [&](Value a, Value b) {
    return ranges.of(a).max <= ranges.of(b).min && (!is_signed || ranges.of(b).is_non_negative(width));
  };
  switch (op) {
    case Op::GlslSAbs:
      return ranges.of(Unary(instruction).source()).is_non_negative(width) ? Unary(instruction).source() : Value();
    case Op::GlslUClamp:
    case Op::GlslSClamp: {
      const Value clamped = Unary(instruction).source();
      const bool is_inside = is_at_most(instruction.operand(1), clamped) && is_at_most(clamped, instruction.operand(2));
      return is_inside ? clamped : Value();
    }
    case Op::GlslUMin:
    case Op::GlslSMin:
    case Op::GlslUMax:
    case Op::GlslSMax:
      for (const auto& [a, b] : Binary(instruction).orders())
        if (is_at_most(a, b)) return op == Op::GlslUMin || op == Op::GlslSMin ? a : b;
      return {};
    case Op::BitwiseAnd:
      for (const auto& [value, mask] : Binary(instruction).orders())
        if (const Range kept = ranges.of(mask); kept.is_single() && !(ranges.of(value).possible_bits & ~kept.min))
          return value;
      return {};
    default: return {};
  }
}

Value simplify_integer(Builder& builder, Instruction instruction, const Ranges& ranges, Goal goal) {
  if (const Range range = ranges.of(instruction); range.is_single())
    return builder.module.constant(instruction.type(), range.min);
  if (const Value operand = passed_operand(instruction, ranges)) return builder.bitcast(instruction.type(), operand);
  return simplify_division(builder, instruction, ranges, goal);
}

bool use_ranges(Function function, Goal goal) {
  Ranges ranges(function);
  Builder builder(function.module());
  bool progress = false;
  for (const Block block : dominance(function).preorder()) {
    ranges.enter(block);
    for (const Instruction instruction : block.instructions()) {
      const Type type = instruction.type();
      const bool compares = has_trait(instruction.op(), trait::compares_integers) && type.scalar().is_bool();
      if (!compares && !(type && type.scalar().is_int())) continue;
      if (!compares) ranges.define(instruction);
      if (!is_pure(instruction.op()) || instruction.is_pinned() || instruction.has_flag(flag::relaxed_precision) ||
          !type.is_plain_data())
        continue;
      builder.stand_for(instruction);
      const Id first_new = builder.module.bound();
      const std::optional<bool> outcome = compares ? ranges.outcome(instruction) : std::nullopt;
      const Value replacement = outcome    ? builder.module.constant(type, *outcome)
                                : compares ? Value()
                                           : simplify_integer(builder, instruction, ranges, goal);
      if (!replacement) continue;
      for (Id id = first_new; id < builder.module.bound(); ++id)
        if (const Value made = builder.module[id]; made.block() && made.type().scalar().is_int()) ranges.define(made);
      instruction.replace_with(replacement);
      progress = true;
    }
  }
  return progress;
}

}  // namespace

bool opt_ranges(Module& module, Goal goal) {
  return for_each_function(module, Preserves::control_flow,
                           [&](Function function) { return use_ranges(function, goal); });
}

}  // namespace hone::passes
