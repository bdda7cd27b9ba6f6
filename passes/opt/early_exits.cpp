#include "passes/opt/early_exits.hpp"

#include "ir/analysis/exits.hpp"
#include "ir/control_flow.hpp"

namespace hone::passes {

using namespace ir;

namespace {

// Each exit deepens the nesting by one.
constexpr std::size_t max_exits = 16;
constexpr std::uint32_t max_depth = 256;

// Sends two of `merge`'s predecessors through a new block, which becomes the merge of `selection`.
Block gather(Block selection, Block first, Block second, Block merge) {
  Module& module = merge.module();
  const Block gathered = module.add_block(merge.function());
  Builder builder(module, Cursor::after_block(gathered));
  builder.branch(merge);
  merge.for_each_phi([&](Phi phi) {
    const Value part =
        builder.phi(gathered, phi.type(), {{phi.incoming(first), first}, {phi.incoming(second), second}});
    part.set_flags(phi.flags() & (flag::relaxed_precision | flag::non_uniform | flag::fast_math_mode));
    phi.add_entry(part, gathered);
  });
  for (const Block from : {first, second}) {
    remove_incoming(merge, from);
    retarget(from, merge, gathered);
  }
  SelectionMerge(selection.merge_instruction()).set_merge(gathered);
  return gathered;
}

// For each exit but the last, the selection that will merge it with the exits after it. Empty if there is no such plan.
SmallVector<Block> plan(Block region, std::span<const Block> exits) {
  const Function function = region.function();
  const BlockOrder& order = block_order(function);
  const Nesting& nest = nesting(function);
  if (!std::ranges::all_of(exits, [&](Block exit) { return ends_plainly(exit) && order.is_reachable(exit); }))
    return {};
  SmallVector<Block> selections;
  Block rest = exits.back();  // stands for all the exits merged so far
  for (std::size_t i = exits.size() - 1; i-- > 0;) {
    const Block selection = nest.construct(exits[i]);
    if (selection == region || selection.is_loop_header() || !selection.terminator().is(Op::BranchConditional))
      return {};
    const Block after = selection.merge();
    const Block outer = nest.construct(selection);
    const bool is_other_arm = nest.construct(rest) == selection && order.predecessors(after).empty();
    const bool follows = nest.construct(rest) == outer && order.predecessors(after).size() == 1 &&
                         dominance(function).dominates(after, rest) &&
                         merge_is_reached_plainly(selection, order, nest) &&
                         (outer == region || merge_is_reached_plainly(outer, order, nest));
    if (!is_other_arm && !follows) return {};
    selections.push_back(selection);
    rest = selection;
  }
  return nest.construct(rest) == region ? selections : SmallVector<Block>();
}

}  // namespace

bool nest_early_exits(Function function) {
  const BlockOrder& order = block_order(function);
  if (nesting(function).max_depth() > max_depth) return false;
  // All plans are made before the first edit. They concern different selections.
  std::vector<std::pair<Block, SmallVector<Block>>> plans;
  for (const Block region : order.blocks()) {
    if (!region.terminator().is(Op::Switch) || Switch(region.terminator()).case_count() != 0) continue;
    const std::span<const Block> exits = order.predecessors(region.merge());
    if (exits.size() < 2 || exits.size() > max_exits || region.merge().is_loop_header()) continue;
    if (SmallVector<Block> selections = plan(region, exits); !selections.empty())
      plans.emplace_back(region.merge(), std::move(selections));
  }
  for (const auto& [merge, selections] : plans) {
    std::span<const Block> exits = order.predecessors(merge);
    Block rest = exits.back();
    for (const Block selection : selections) {
      exits = exits.first(exits.size() - 1);
      rest = gather(selection, exits.back(), rest, merge);
    }
  }
  return !plans.empty();
}

}  // namespace hone::passes
