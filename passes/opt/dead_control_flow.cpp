// Folds constant branches, dissolves constructs that no longer choose or repeat anything, and joins blocks.
//
//   do {
//     if (true) a(); else b();
//     if (c) break;               =>    a();
//     d();                              if (!c) d();
//   } while (false);
#include "ir/analysis/exits.hpp"
#include "ir/control_flow.hpp"
#include "ir/pass.hpp"
#include "ir/unreachable_blocks.hpp"
#include "passes/opt/early_exits.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

using namespace ir;

// Each round can expose one more level of nested constructs.
constexpr int max_rounds = 6;

// The only successor that can be taken; null if that is not known.
Block known_target(Block block) {
  const auto choice = block.terminator().as<Choice>();
  if (!choice) return {};
  if (const auto branch = choice.as<ConditionalBranch>(); branch && branch.if_true() == branch.if_false())
    return branch.if_true();
  return choice.target_for(choice.selector());
}

class BranchFolder {
 public:
  explicit BranchFolder(Function function) : order_(block_order(function)), nest_(nesting(function)) {}

  // Each edit only removes edges, so the analyses from before it still err on the safe side.
  bool fold_branches() {
    bool progress = false;
    for (const Block block : order_.blocks()) {
      const Block target = order_.is_reachable(block) ? known_target(block) : Block();
      if (!target) continue;
      progress |= block.terminator().is(Op::Switch) ? fold_switch(block, target) : fold_conditional(block, target);
    }
    return progress;
  }

  bool unwrap_loops() {
    bool progress = false;
    for (const Block header : nest_.loops()) progress |= order_.is_reachable(header) && unwrap_loop(header);
    return progress;
  }

 private:
  bool fold_conditional(Block block, Block target) {
    bool drops_back_edge = false;
    block.for_each_successor(
        [&](Block other) { drops_back_edge |= other != target && other.index() <= block.index(); });
    if (drops_back_edge || !can_drop_other_edges(block, order_, nest_)) return false;
    fold_branch(block, target);
    return true;
  }

  bool fold_switch(Block header, Block target) {
    const Switch exit(header.terminator());
    if (exit.case_count() == 0) {
      if (order_.predecessors(header.merge()).size() > 1 || !merge_is_reached_plainly(header, order_, nest_))
        return false;
      fold_branch(header, target);
      return true;
    }
    if (!can_drop_other_edges(header, order_, nest_)) return false;
    header.for_each_successor([&](Block other) {
      if (other != target) remove_incoming(other, header);
    });
    exit.set_operands({exit.selector(), target});
    return true;
  }

  // A loop that never goes round becomes a switch with one case, which its breaks can still leave.
  bool unwrap_loop(Block header) {
    const Block merge = header.merge();
    const Block latch = order_.latch(header);
    const bool latch_runs = order_.is_reachable(latch);
    if (latch_runs && known_target(latch) != merge) return false;
    if (!breaks_suit_a_switch(header, merge, order_, nest_)) return false;
    if (order_.is_reachable(header.continue_target()) && (!latch_runs || has_early_continue(header, order_, nest_)))
      return false;

    // In a continue construct even dead blocks keep their edges. A dead `continue` would have no loop to belong to, and
    // a dead latch must stop going back.
    const auto is_kept_though_dead = [&](Block from) {
      return !order_.is_reachable(from) && nest_.in_outer_continue(from) && from != latch;
    };
    if (std::ranges::any_of(order_.predecessors(header.continue_target()), is_kept_though_dead)) return false;
    if (!latch_runs && std::ranges::count(order_.predecessors(merge), latch) == 0) add_undefined_incoming(merge, latch);
    fold_branch(latch, merge);
    if (!header.terminator().is(Op::Branch)) {
      if (header.continue_target() == header) LoopMerge(header.merge_instruction()).set_continue_target(latch);
      split_loop_header(header);
    }
    const Block body = Branch(header.terminator()).target();
    header.merge_instruction().erase();
    header.terminator().erase();
    Builder(header.module(), Cursor::after_block(header)).breakable_region(body, merge);
    return true;
  }

  const BlockOrder& order_;
  const Nesting& nest_;
};

bool join_chains(Function function) {
  const BlockOrder& order = block_order(function);
  const Nesting& nest = nesting(function);
  bool progress = false;
  for (const Block block : order.blocks()) {
    while (!block.is_erased() && order.is_reachable(block) && block.terminator().is(Op::Branch)) {
      const Block next = Branch(block.terminator()).target();
      if (order.predecessors(next).size() != 1 || nest.header_of_merge(next) || nest.is_continue_target(next)) break;
      const bool branches = next.terminator().is(Op::Branch) || next.terminator().is(Op::BranchConditional);
      if (block.is_loop_header() && (next.merge_instruction() || !branches)) break;
      join_blocks(block, next);
      progress = true;
    }
  }
  return progress;
}

bool simplify_control_flow(Function function) {
  if (!function.entry().next()) return false;
  bool progress = false;
  const auto settle = [&](bool changed) {
    if (changed) remove_unreachable_blocks(function);
    progress |= changed;
    return changed;
  };
  for (int round = 0; round < max_rounds; ++round) {
    const bool folded = settle(BranchFolder(function).fold_branches());
    const bool unwrapped = settle(BranchFolder(function).unwrap_loops());
    const bool nested = settle(nest_early_exits(function));
    if (!folded && !unwrapped && !nested) break;
  }
  if (!join_chains(function)) return progress;
  invalidate(function);
  return true;
}

}  // namespace

bool opt_dead_control_flow(Module& module) {
  // It drops the analyses itself, as it goes.
  return for_each_function(module, Preserves::control_flow, simplify_control_flow);
}

}  // namespace hone::passes
