// Flattens a selection whose arms are short and harmless: both run, and selects take the place of the phis.
//
//   if (c) x = a + 1; else x = b;    =>    x = select(c, a + 1, b);
#include "ir/analysis/cost.hpp"
#include "ir/control_flow.hpp"
#include "ir/memory.hpp"
#include "ir/pass.hpp"
#include "passes/opt/sinkable_work.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

using namespace ir;

// About what the branch, its merge and the divergence cost.
constexpr std::uint32_t max_cost = 12;
// A branch takes more bytes than it takes time.
constexpr std::uint32_t max_cost_for_size = 24;
constexpr std::uint32_t max_cost_when_asked = 256;
constexpr std::uint32_t never = 1 << 16;

std::uint32_t cost_of(Instruction instruction) {
  if (is_debug(instruction.op())) return 0;
  return can_speculate(instruction) ? machine_cost(instruction) : never;
}

std::uint32_t cost_of_arm(Block arm, Block merge) {
  if (arm == merge) return 0;
  if (arm.merge_instruction() || !arm.terminator().is(Op::Branch) || Branch(arm.terminator()).target() != merge)
    return never;
  std::uint32_t cost = 0;
  for (Instruction next = arm.first(); next != arm.terminator() && cost < never; next = next.next())
    cost += cost_of(next);
  return cost;
}

bool flatten(Block header, Goal goal, SinkableWork& sinkable) {
  const auto branch = header.terminator().as<ConditionalBranch>();
  const SelectionMerge selection(header.merge_instruction());
  if (!branch || selection.asks(spv::SelectionControlMask::DontFlatten)) return false;
  const Block merge = header.merge();
  const std::array arms{branch.if_true(), branch.if_false()};
  if (arms[0] == arms[1] || merge.is_loop_header()) return false;
  std::uint32_t cost = cost_of_arm(arms[0], merge) + cost_of_arm(arms[1], merge);
  merge.for_each_phi([&](Value phi) {
    const Type scalar = phi.type().scalar();
    const bool has_select = scalar.is_bool() || scalar.is_int() || scalar.is_float();
    cost = std::min(cost + (has_select ? select_cost(phi.type()) : never), never);
  });
  const bool is_asked = selection.asks(spv::SelectionControlMask::Flatten);
  if (cost > (is_asked ? max_cost_when_asked : goal == Goal::size ? max_cost_for_size : max_cost)) return false;
  // Costly work before the branch is better moved into the one arm that needs it.
  bool skips_work = false;
  merge.for_each_phi([&](Phi phi) {
    for (const auto [value, from] : phi.entries())
      skips_work = skips_work || (goal == Goal::speed && !is_asked && from != header && sinkable.is_costly(value));
  });
  if (skips_work) return false;

  Builder builder(header.merge_instruction());
  for (const Block arm : arms) {
    // What a debug instruction says of a variable would no longer be conditional.
    while (arm != merge && arm.first() != arm.terminator())
      is_debug(arm.first().op()) ? arm.first().erase() : move_to(arm.first(), builder.cursor);
  }
  merge.for_each_phi([&](Phi phi) {
    const auto from = [&](Block arm) { return phi.incoming(arm == merge ? header : arm); };
    builder.flags = phi.flags() & ~flag::no_contraction;
    phi.replace_with(builder.select(branch.condition(), from(arms[0]), from(arms[1])));
  });
  fold_branch(header, merge);
  for (const Block arm : arms)
    if (arm != merge) erase_block(arm);
  join_blocks(header, merge);
  return true;
}

}  // namespace

bool opt_if_to_select(Module& module, Goal goal) {
  return for_each_function(module, Preserves::nothing, [&](Function function) {
    const BlockOrder& order = block_order(function);
    const Nesting& nest = nesting(function);
    SinkableWork sinkable(function);
    bool progress = false;
    // By merge block, so that inner selections come first.
    for (const Block merge : order.blocks()) {
      const Block header = nest.header_of_merge(merge);
      if (!header || !order.is_reachable(merge) || nest.is_continue_target(merge)) continue;
      const Block joined(header.current());
      progress |= !joined.is_loop_header() && flatten(joined, goal, sinkable);
    }
    return progress;
  });
}

}  // namespace hone::passes
