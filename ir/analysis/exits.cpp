#include "ir/analysis/exits.hpp"

namespace hone::ir {

bool merge_is_reached_plainly(Block header, const BlockOrder& order, const Nesting& nest) {
  return std::ranges::all_of(order.predecessors(header.merge()), [&](Block from) {
    return from == header || from.index() >= header.merge().index() ||
           (ends_plainly(from) && nest.construct(from) == header);
  });
}

bool can_drop_other_edges(Block block, const BlockOrder& order, const Nesting& nest) {
  if (!block.merge_instruction().is(Op::SelectionMerge)) return true;
  if (!block.terminator().is(Op::Switch) && !merge_is_reached_plainly(block, order, nest)) return false;
  // A conditional branch may fall through to a case or the other arm, but not to a block that has stopped being one.
  bool falls = false;
  block.for_each_successor([&](Block arm) {
    if (nest.header_of_merge(arm) || nest.continues_outer_loop(arm)) return;
    for (const Block from : order.predecessors(arm))
      falls |= from != block && from.index() < arm.index() && !from.terminator().is(Op::Branch);
  });
  return !falls;
}

bool breaks_suit_a_switch(Block loop, Block target, const BlockOrder& order, const Nesting& nest) {
  return std::ranges::all_of(order.predecessors(target), [&](Block from) {
    return from == loop || from.index() >= target.index() ||
           (nest.breakable(from) == loop && !from.terminator().is(Op::Switch));
  });
}

bool has_early_continue(Block loop, const BlockOrder& order, const Nesting& nest) {
  const Block target = loop.continue_target();
  if (target == loop) return false;
  const std::span<const Block> predecessors = order.predecessors(target);
  if (predecessors.size() != 1) return true;
  const Block from = predecessors[0];
  bool goes_on = from != loop && (nest.construct(from) != loop || from.merge_instruction());
  from.for_each_successor([&](Block other) { goes_on |= other != target && other != loop.merge(); });
  return goes_on;
}

}  // namespace hone::ir
