#include "ir/unreachable_blocks.hpp"

#include <utility>

#include "ir/control_flow.hpp"

namespace hone::ir {
namespace {

class Sweeper {
 public:
  explicit Sweeper(Function function)
      : function_(function), order_(block_order(function)), nest_(nesting(function)), is_needed_(order_.size()) {}

  bool run() {
    for (const Block block : order_.blocks())
      if (order_.is_reachable(block) || is_needed_[block.index()]) keep(block);
    const bool has_emptied = changed_;
    const bool has_erased_from_order = erase_the_rest();
    if (!changed_) return false;
    mend_phis();
    // Erasing a block that was not in the order leaves the analyses as they are.
    if (has_emptied || has_erased_from_order) invalidate(function_);
    return true;
  }

 private:
  // What a block that stays names must stay too.
  void keep(Block block) {
    if (!order_.is_reachable(block)) hollow_out(block);
    is_needed_[block.index()] = true;
    const auto need = [&](Instruction named) {
      const std::uint32_t index = Block(named).index();
      // The walk has passed it, so it would stay with its code, although dead.
      if (!std::exchange(is_needed_[index], true) && index < block.index())
        throw InvalidModule("control flow is not structured");
    };
    block.for_each_successor(need);
    if (const Instruction merge = block.merge_instruction()) merge.for_each_operand(need);
  }

  // Leaves a block that never runs with nothing but the edges that the rules of structure need.
  void hollow_out(Block block) {
    const Instruction exit = block.terminator();
    if (nest_.continues_outer_loop(block)) {
      // Even a loop that never goes round has a back edge.
      const Block header = nest_.loop(block);
      erase_before(exit);
      changed_ |= !exit.is(Op::Branch) || Branch(exit).target() != header;
      exit.rewrite(Op::Branch, {header});
      new_latches_.push_back(block);
    } else if (nest_.in_outer_continue(block)) {
      // In a continue construct that runs, every path must lead on to the back edge, even one that is never taken.
      erase_before(Cursor::before_exit(block).next());
      forget_operand(exit);
    } else {
      erase_before(exit);
      changed_ |= !exit.is(Op::Unreachable);
      exit.rewrite(Op::Unreachable, {});
    }
  }

  void erase_before(Instruction end) {
    changed_ |= static_cast<bool>(end.previous());
    while (end.previous()) end.previous().erase();
  }

  // What a terminator tests or returns may have been erased, but still has its type.
  void forget_operand(Instruction exit) {
    if (exit.is(Op::Branch) || exit.operand_count() == 0) return;
    const Use use{exit, 0};
    if (use.value().is_undefined()) return;
    use.set(exit.module().poison(use.value().type()));
    changed_ = true;
  }

  // Gives whether a block of the order was among them.
  bool erase_the_rest() {
    bool has_erased_from_order = false;
    for (const Block block : function_.blocks()) {
      if (order_.contains(block) && is_needed_[block.index()]) continue;
      has_erased_from_order |= order_.contains(block);
      erase_block(block);
      changed_ = true;
    }
    return has_erased_from_order;
  }

  void mend_phis() {
    for (const Block block : function_.blocks()) {
      block.for_each_phi([](Phi phi) {
        phi.filter_entries([](Block from) { return !from.is_erased() && !from.terminator().is(Op::Unreachable); });
        for (std::uint32_t i = 0; i < phi.entry_count(); ++i)
          if (phi.value(i).is_erased()) phi.set_value(i, phi.module().poison(phi.type()));
      });
    }
    for (const Block latch : new_latches_) {
      const Block header = Branch(latch.terminator()).target();
      if (const auto phi = header.first().as<Phi>(); phi && !phi.incoming(latch)) add_undefined_incoming(header, latch);
      remove_incoming(header.merge(), latch);
    }
  }

  Function function_;
  const BlockOrder& order_;
  const Nesting& nest_;
  std::vector<std::uint8_t> is_needed_;
  std::vector<Block> new_latches_;
  bool changed_ = false;
};

}  // namespace

bool remove_unreachable_blocks(Function function) {
  invalidate(function);
  const BlockOrder& order = block_order(function);
  for (const Block block : function.blocks())
    if (!order.contains(block) || !order.is_reachable(block)) return Sweeper(function).run();
  return false;
}

}  // namespace hone::ir
