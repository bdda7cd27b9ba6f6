// Moves what every iteration computes alike to before the outermost loop in which it is invariant.
#include <utility>

#include "ir/memory.hpp"
#include "ir/pass.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

using namespace ir;

// Hoisting out of an arm would add work to the iterations that skip it.
bool runs_each_iteration(Block block, Block loop, const Nesting& nest) {
  return block == loop || nest.construct(block) == loop;
}

bool hoist_invariants(Function function) {
  const Nesting& nest = nesting(function);
  if (nest.loops().empty()) return false;
  const BlockOrder& order = block_order(function);
  const Dominance& tree = dominance(function);
  bool progress = false;
  for (const Block block : order.blocks()) {
    const Block innermost = nest.repeating_loop(block);
    if (!innermost || !order.is_reachable(block) || !runs_each_iteration(block, innermost, nest)) continue;
    for (Instruction next = block.first(); next;) {
      const Instruction instruction = std::exchange(next, next.next());
      if (!is_pure(instruction.op()) && !instruction.is(Op::Load)) continue;
      // Operands dominate the instruction, so they are inside a loop exactly if they do not come before its header.
      std::uint32_t latest = 0;
      instruction.for_each_operand([&](Value operand) {
        if (operand.block()) latest = std::max(latest, operand.block().index());
      });
      if (latest >= innermost.index() || !can_speculate(instruction)) continue;
      Block target = block;
      for (Block loop = innermost; loop && latest < loop.index() && runs_each_iteration(target, loop, nest);
           loop = nest.loop(loop)) {
        if (nest.repeating_loop(tree.parent(loop)) != nest.loop(loop)) break;
        target = tree.parent(loop);
      }
      if (target == block) continue;
      move_to(instruction, Cursor::before_exit(target));
      progress = true;
    }
  }
  return progress;
}

}  // namespace

bool opt_loop_invariants(Module& module) {
  return for_each_function(module, Preserves::control_flow, hoist_invariants);
}

}  // namespace hone::passes
