// Removes what no side effect depends on: values, stores to locals that are never read, and whole selections and
// loops. Marking starts from the side effects and follows operands and, through the constructs, control dependence.
//
//   float t = 0;
//   for (int i = 0; i < n; ++i) t += f[i];
//   color = c;                                 =>    color = c;
#include <utility>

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
  explicit Marker(Module& module) : states_(module), functions_(module) {}

  bool run(Function function) {
    order_ = &block_order(function);
    nest_ = &nesting(function);
    locals_.assign(locals_of(function));
    waiting_.assign(locals_.size(), {});
    matters_.assign(order_->size(), false);
    exits_.clear();
    passed_.clear();
    for (const Block block : order_->blocks()) note_structure(block);
    exits_of_ = BlockLists(order_->size(), exits_);
    // Backwards, most instructions are marked before the walk comes to them.
    for (std::size_t i = order_->size(); i-- > 0;) visit(order_->blocks()[i]);
    while (!pending_.empty()) {
      const Instruction live = pending_.back();
      pending_.pop_back();
      mark_block(live.block());
      follow(live);
    }
    return sweep(function);
  }

 private:
  enum class State : std::uint8_t { unseen, passed, live };

  [[nodiscard]] bool is_live(Instruction instruction) const { return states_.get(instruction) == State::live; }

  // A live merge instruction keeps its construct.
  void mark(Instruction instruction) {
    if (std::exchange(states_[instruction], State::live) == State::passed) pending_.push_back(instruction);
  }

  void mark_edges_from(Block block) { mark(block.terminator()); }

  // It matters whether this block runs.
  void mark_block(Block block) {
    if (std::exchange(matters_[block.index()], true)) return;
    const Block header = block.is_loop_header() ? block : nest_->construct(block);
    if (header) mark(header.merge_instruction());
  }

  void visit(Block block) {
    const Block loop = nest_->repeating_loop(block);
    bool matters = false;
    for (const Instruction instruction : block.reversed()) {
      if (loop && instruction.is(Op::Load) && may_be_awaited(instruction)) mark(loop.merge_instruction());
      if (is_live(instruction) || is_root(instruction)) {
        states_[instruction] = State::live;
        matters = true;
        follow(instruction);
      } else {
        states_[instruction] = State::passed;
        passed_.push_back(instruction);
      }
    }
    if (matters) mark_block(block);
  }

  bool is_root(Instruction instruction) {
    if (is_pure(instruction.op()) && !instruction.is_pinned()) return false;
    if (!has_side_effects(instruction) || functions_.is_pure_call(instruction)) return false;
    const Value root = instruction.is(Op::Store) ? root_of(Store(instruction).pointer()) : Value();
    if (!root.is(Op::Variable) || !is_local(root) || is_live(root) || is_ordered_access(instruction)) return true;
    // Live once the variable is. The first entries of waiting_ head one list for each local.
    waiting_.push_back({instruction, waiting_[locals_[root]].next});
    waiting_[locals_[root]].next = static_cast<std::uint32_t>(waiting_.size() - 1);
    return false;
  }

  void note_structure(Block block) {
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
    if (is_pure(live.op())) return live.for_each_operand([&](Value operand) { mark(operand); });
    const Block block = live.block();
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
      live.for_each_operand([&](Value operand) { mark(operand); });
    } else {
      live.for_each_operand(
          [&](Value operand) { mark(operand.is(Op::Label) ? Block(operand).terminator() : operand); });
      if (live.is(Op::Variable))
        for (std::uint32_t at = waiting_[locals_[live]].next; at; at = waiting_[at].next) mark(waiting_[at].store);
    }
  }

  bool sweep(Function function) {
    bool erased = false;
    for (const Instruction instruction : passed_) {
      const Op op = instruction.op();
      if (is_live(instruction) || is_debug(op) || is_terminator(op) || op == Op::SelectionMerge || op == Op::LoopMerge)
        continue;
      instruction.erase();
      erased = true;
    }
    bool skipped = false;
    const std::span<const Block> blocks = order_->blocks();
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      const Block block = blocks[i];
      const Instruction end = block.merge_instruction();
      if (!end || is_live(end)) continue;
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

  IdMap<State> states_;
  PureFunctions functions_;
  const BlockOrder* order_ = nullptr;
  const Nesting* nest_ = nullptr;

  VariableNumbering locals_;
  SmallVector<bool, 64> matters_;         // for each block
  SmallVector<Instruction, 64> passed_;   // not live when the walk came by
  SmallVector<Instruction, 64> pending_;  // those of them that have been marked since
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
