// The loops that most passes are. Each gives whether the callback made progress, and drops the analyses that
// the pass does not preserve in the functions where it did.
#pragma once

#include <vector>

#include "ir/analysis/structure.hpp"
#include "ir/builder.hpp"

namespace hone::ir {

// callback(Function) -> bool
template <class Callback>
bool for_each_function(Module& module, Preserves preserves, Callback callback) {
  bool progress = false;
  for (const Function function : module.functions()) {
    if (!callback(function)) continue;
    invalidate(function, preserves);
    progress = true;
  }
  return progress;
}

// callback(Builder&, Instruction) -> bool, with the builder standing for the instruction. Definitions come before
// their uses, but for phis. What the callback creates is not visited. If it adds blocks, no analysis is preserved.
template <class Callback>
bool for_each_instruction(Module& module, Preserves preserves, Callback callback) {
  Builder builder(module);
  std::vector<Instruction> instructions;
  return for_each_function(module, preserves, [&](Function function) {
    instructions.clear();
    for (const Block block : block_order(function).blocks())
      for (const Instruction instruction : block.instructions()) instructions.push_back(instruction);
    const Block newest = function.newest_block();
    bool progress = false;
    for (const Instruction instruction : instructions) {
      if (instruction.is_erased()) continue;
      builder.stand_for(instruction);
      progress |= callback(builder, instruction);
    }
    if (function.newest_block() != newest) invalidate(function);
    return progress;
  });
}

// What a lowering callback did with an instruction.
struct Lowered {
  enum class Kind : std::uint8_t { nothing, in_place, replaced, removed };

  // Implicit, so that a callback can return the value that it built.
  Lowered(Value value) : kind(Kind::replaced), replacement(value) {}
  static Lowered nothing() { return Lowered(Kind::nothing); }
  static Lowered in_place() { return Lowered(Kind::in_place); }
  // For an instruction without a result, whose work the new code does.
  static Lowered removed() { return Lowered(Kind::removed); }

  Kind kind;
  Value replacement;

 private:
  explicit Lowered(Kind outcome) : kind(outcome) {}
};

// Sends the uses of `original` that are older than `first_new` to `replacement`. The original goes unless newer
// instructions use it.
void replace_older_uses(Builder& builder, Instruction original, Value replacement, Id first_new);

// lower(Builder&, Instruction) -> Lowered, for each instruction that passes filter(Instruction). The builder stands
// after the instruction, so the replacement may consume it, and may insert control flow.
template <class Filter, class Lower>
bool lower_instructions(Module& module, Filter filter, Lower lower) {
  return for_each_instruction(module, Preserves::control_flow, [&](Builder& builder, Instruction original) {
    if (!filter(original)) return false;
    if (original.is(Op::Phi) || original.is_variable())
      builder.cursor = Cursor::after_phis(original.block());
    else if (is_terminator(original.op()))
      builder.cursor = Cursor::before_exit(original.block());
    else
      builder.cursor = Cursor::after(original);
    const Id first_new = module.bound();
    const Lowered lowered = lower(builder, original);
    if (lowered.kind == Lowered::Kind::replaced) replace_older_uses(builder, original, lowered.replacement, first_new);
    if (lowered.kind == Lowered::Kind::removed) original.erase();
    return lowered.kind != Lowered::Kind::nothing;
  });
}

// How often each value is an operand in `function`, added to `counts`. Debug uses do not count.
// Gives the size of the function.
std::size_t count_uses(Function function, IdMap<std::uint32_t>& counts);

}  // namespace hone::ir
