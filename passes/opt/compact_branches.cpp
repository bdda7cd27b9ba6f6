// Drops the blocks that only make the structure regular. It runs last, since the other passes like it regular.
//
//   a:    SelectionMerge b; BranchConditional c arm b          a: BranchConditional c end b
//   arm:  Branch end                                     =>    b: ...
//   b:    ...
#include "ir/control_flow.hpp"
#include "ir/pass.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

using namespace ir;

bool only_branches(Block block) {
  for (const Instruction instruction : block.instructions())
    if (!is_debug(instruction.op())) return instruction.is(Op::Branch);
  return false;
}

// An empty arm becomes an edge, and `if (c) break;` then needs no merge of its own.
// Drivers unroll such a loop less often, so only the goal of size takes a break that far.
bool skip_empty_arms(Block header, const BlockOrder& order, const Nesting& nest, Goal goal) {
  const ConditionalBranch branch(header.terminator());
  const Block merge = header.merge();
  bool progress = false;
  for (const bool outcome : {true, false}) {
    const Block arm = branch.target(outcome);
    if (nest.header_of_merge(arm) || nest.is_continue_target(arm) || order.predecessors(arm).size() != 1 ||
        !only_branches(arm))
      continue;
    const Block target = Branch(arm.terminator()).target();
    const Block other = branch.target(!outcome);
    if (target == other || arm == other || (!nest.header_of_merge(target) && !nest.continues_outer_loop(target)))
      continue;
    if (goal == Goal::speed && target != merge) continue;
    branch.set_target(outcome, target);
    rename_incoming(target, arm, header);
    erase_block(arm);
    progress = true;
    if (other == merge && order.predecessors(merge).size() == 1) {
      header.merge_instruction().erase();
      break;
    }
  }
  return progress;
}

bool has_convergent_code(Block block) {
  for (const Instruction instruction : block.instructions())
    if (is_convergent(instruction.op())) return true;
  return false;
}

// The end of the body becomes the continue target, if it is the only way there and nothing can tell the difference.
bool join_continue_target(Block header, const BlockOrder& order, const Nesting& nest) {
  const Block target = header.continue_target();
  if (target == header || order.predecessors(target).size() != 1 || nest.header_of_merge(target)) return false;
  const Block last = order.predecessors(target)[0];
  if (last == header || nest.construct(last) != header || nest.header_of_merge(last) ||
      !last.terminator().is(Op::Branch) || has_convergent_code(last) || has_convergent_code(target))
    return false;
  join_blocks(last, target);
  return true;
}

}  // namespace

bool opt_compact_branches(Module& module, Goal goal) {
  const bool skipped = for_each_function(module, Preserves::nothing, [&](Function function) {
    const BlockOrder& order = block_order(function);
    const Nesting& nest = nesting(function);
    bool progress = false;
    for (const Block block : order.blocks()) {
      if (!block.is_erased() && block.merge_instruction().is(Op::SelectionMerge) &&
          block.terminator().is(Op::BranchConditional))
        progress |= skip_empty_arms(block, order, nest, goal);
    }
    return progress;
  });
  const bool joined = for_each_function(module, Preserves::nothing, [](Function function) {
    bool progress = false;
    for (const Block header : nesting(function).loops())
      progress |= join_continue_target(header, block_order(function), nesting(function));
    return progress;
  });
  return skipped || joined;
}

}  // namespace hone::passes
