// Removes what no side effect depends on: values, stores to locals that are never read, and whole selections and
// loops. Marking starts from the side effects and follows operands and, through the constructs, control dependence.
//
//   float t = 0;
//   for (int i = 0; i < n; ++i) t += f[i];
//   color = c;                                 =>    color = c;

#include "ir/analysis/calls.hpp"
#include "ir/analysis/variable_uses.hpp"
#include "ir/control_flow.hpp"
#include "ir/pass.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

using namespace ir;

class Marker {
 public:
  explicit Marker(Module& module) : is_live_(module), functions_(module) {}

  bool run(Function function) {
    order_ = &block_order(function);
    nest_ = &nesting(function);
    locals_.assign(locals_of(function));
    waiting_.assign(locals_.size(), {});
    exits_.clear();
    for (const Block block : order_->blocks()) mark_roots(block);
    exits_of_ = BlockLists(order_->size(), exits_);
    while (!pending_.empty()) {
      const Instruction live = pending_.back();
      pending_.pop_back();
      follow(live);
    }
    return sweep(function);
  }

 private:
  // A live label says that it matters whether the block runs; a live merge instruction keeps its construct.
  void mark(Instruction instruction) {
    if (is_live_.get(instruction) || !instruction.is_in_function()) return;
    is_live_[instruction] = true;
    pending_.push_back(instruction);
  }

  void mark_edges_from(Block block) { mark(block.terminator()); }

  void mark_roots(Block block) {
    for (const Instruction instruction : block.instructions()) {
      if (is_pure(instruction.op()) && !instruction.is_pinned()) continue;
      if (const Block loop = nest_->repeating_loop(block); loop && may_be_awaited(instruction))
        mark(loop.merge_instruction());
      if (!has_side_effects(instruction) || functions_.is_pure_call(instruction)) continue;
      const Value root = instruction.is(Op::Store) ? root_of(Store(instruction).pointer()) : Value();
      if (root.is(Op::Variable) && is_local(root) && !is_ordered_access(instruction)) {
        // Live once the variable is. The first entries of waiting_ head one list for each local.
        waiting_.push_back({instruction, waiting_[locals_[root]].next});
        waiting_[locals_[root]].next = static_cast<std::uint32_t>(waiting_.size() - 1);
      } else {
        mark(instruction);
      }
    }
    if (block.merge_instruction()) {
      // Skipping a construct that never ends, or from a block that has other duties, would need more than a branch.
      const Block merge = block.merge();
      if (!order_->is_reachable(merge) || merge.is_loop_header() || nest_->is_continue_target(merge))
        mark(block.merge_instruction());
    } else if (block.terminator().is(Op::BranchConditional)) {
      const Block construct = nest_->construct(block);
      if (!construct) return mark(block.terminator());
      exits_.emplace_back(construct.index(), block);
    }
  }

  void follow(Instruction live) {
    if (live.is(Op::Label)) {
      const Block block(live);
      const Block header = block.is_loop_header() ? block : nest_->construct(block);
      if (header) mark(header.merge_instruction());
      return;
    }
    const Block block = live.block();
    mark(block);
    if (live.is(Op::SelectionMerge) || live.is(Op::LoopMerge)) {
      mark(block.terminator());
      if (const Block outer = nest_->construct(block)) mark(outer.merge_instruction());
      for (const Block exit : exits_of_[block]) mark_edges_from(exit);
      live.for_each_operand([&](Instruction target) {
        for (const Block predecessor : order_->predecessors(Block(target)))
          if (predecessor.index() >= block.index()) mark_edges_from(predecessor);
      });
    } else if (is_terminator(live.op())) {
      if (block.merge_instruction()) mark(block.merge_instruction());
      live.for_each_operand([&](Value operand) {
        if (!operand.is(Op::Label)) mark(operand);
      });
    } else {
      live.for_each_operand(
          [&](Value operand) { mark(operand.is(Op::Label) ? Block(operand).terminator() : operand); });
      if (live.is(Op::Variable))
        for (std::uint32_t at = waiting_[locals_[live]].next; at; at = waiting_[at].next) mark(waiting_[at].store);
    }
  }

  bool sweep(Function function) {
    bool erased = false;
    bool skipped = false;
    const std::span<const Block> blocks = order_->blocks();
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      const Block block = blocks[i];
      const Instruction end = Cursor::before_exit(block).next();
      for (const Instruction instruction : block.instructions()) {
        if (instruction == end) break;
        if (is_live_.get(instruction) || is_debug(instruction.op())) continue;
        instruction.erase();
        erased = true;
      }
      if (end == block.terminator() || is_live_.get(end)) continue;
      const Block merge = block.merge();
      end.erase();
      block.terminator().rewrite(Op::Branch, {merge});
      while (blocks[i + 1] != merge) erase_block(blocks[++i]);
      skipped = true;
    }
    if (skipped) invalidate(function);
    return erased || skipped;
  }

  struct WaitingStore {
    Instruction store;
    std::uint32_t next = 0;
  };

  IdMap<std::uint8_t> is_live_;
  PureFunctions functions_;
  const BlockOrder* order_ = nullptr;
  const Nesting* nest_ = nullptr;

  VariableNumbering locals_;
  std::vector<Instruction> pending_;
  std::vector<WaitingStore> waiting_;
  std::vector<std::pair<std::uint32_t, Block>> exits_;
  BlockLists exits_of_;  // for each header, the blocks directly in its construct that branch two ways without a merge
};

}  // namespace

bool opt_dead_code(Module& module) {
  Marker marker(module);
  return for_each_function(module, Preserves::control_flow, [&](Function function) { return marker.run(function); });
}

}  // namespace hone::passes
