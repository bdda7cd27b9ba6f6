// Moves what every iteration computes alike to before the outermost loop in which it is invariant.
//
//   for (...) sum += v[i] * (a + b);    =>    t = a + b;
//                                             for (...) sum += v[i] * t;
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

// A header starts whenever its loop is entered, so what it computes needs only to be repeatable.
bool can_run_just_before(Instruction instruction, Block header, const Dominance& tree) {
  if (instruction.block() != header || !tree.parent(header).terminator().is(Op::Branch) ||
      nesting(header.function()).repeating_loop(tree.parent(header)) != nesting(header.function()).loop(header))
    return false;
  if (!instruction.type().is_plain_data() && !is_access_chain(instruction)) return false;
  if (instruction.is(Op::Load)) return is_read_only(Load(instruction).pointer()) && !is_ordered_access(instruction);
  return !is_convergent(instruction.op()) && !instruction.is_pinned();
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
    bool may_have_ended = false;  // a call, say, can end the invocation
    for (Instruction next = block.first(); next;) {
      const Instruction instruction = std::exchange(next, next.next());
      may_have_ended |= !is_known(instruction.op());
      if (!is_pure(instruction.op()) && !instruction.is(Op::Load)) continue;
      // Operands dominate the instruction, so they are inside a loop exactly if they do not come before its header.
      std::uint32_t latest = 0;
      instruction.for_each_operand([&](Value operand) {
        if (operand.block()) latest = std::max(latest, operand.block().index());
      });
      if (latest >= innermost.index()) continue;
      const bool is_speculatable = can_speculate(instruction);
      Block target = !is_speculatable && !may_have_ended && can_run_just_before(instruction, innermost, tree)
                         ? tree.parent(innermost)
                         : block;
      for (Block loop = innermost;
           is_speculatable && loop && latest < loop.index() && runs_each_iteration(target, loop, nest);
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
