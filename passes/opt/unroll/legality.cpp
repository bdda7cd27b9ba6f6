#include "ir/analysis/exits.hpp"
#include "passes/opt/unroll/plan.hpp"

namespace hone::passes {
namespace {

using namespace ir;

// Copies go on the one edge into the loop, so neither end of the loop may serve another construct as well.
bool stands_apart(Block header, const BlockOrder& order, const Nesting& nest) {
  const std::span<const Block> predecessors = order.predecessors(header);
  return predecessors.size() == 2 && order.is_reachable(predecessors[1]) && !nest.header_of_merge(header) &&
         !nest.continues_outer_loop(header) && !header.merge().is_loop_header();
}

// In the copies, breaks or continues become breaks from a switch. One switch cannot serve both.
bool exits_suit_a_switch(const UnrollPlan& plan, const BlockOrder& order, const Nesting& nest) {
  const Block header = plan.header;
  if (plan.has_breaks) return !plan.has_continues && breaks_suit_a_switch(header, header.merge(), order, nest);
  return !plan.has_continues || breaks_suit_a_switch(header, header.continue_target(), order, nest);
}

// A copy of the header has no merge, so it may branch two ways only at the test or to break.
bool header_needs_no_merge(const UnrollPlan& plan) {
  const auto branch = plan.header.terminator().as<ConditionalBranch>();
  return !branch || plan.trips.test == plan.header || branch.goes_to(plan.header.merge());
}

}  // namespace

std::optional<UnrollPlan> plan_unrolling(Block header, std::uint32_t max_trips) {
  const BlockOrder& order = block_order(header.function());
  const Nesting& nest = nesting(header.function());
  if (LoopMerge(header.merge_instruction()).asks(spv::LoopControlMask::DontUnroll) ||
      !stands_apart(header, order, nest))
    return {};
  const std::optional<TripCount> trips = find_trip_count(header, max_trips);
  if (!trips) return {};
  UnrollPlan plan{.header = header,
                  .trips = *trips,
                  .blocks = order.construct(header),
                  .has_breaks = order.predecessors(header.merge()).size() > 1,
                  .has_continues = has_early_continue(header, order, nest)};
  if (!exits_suit_a_switch(plan, order, nest) || !header_needs_no_merge(plan)) return {};
  const auto branches = [&](Block block) {
    return block.merge_instruction() || block.first().is(Op::Phi) || block == trips->leave;
  };
  plan.is_straight = !plan.has_breaks && !plan.has_continues && std::ranges::none_of(plan.blocks.subspan(1), branches);
  return plan;
}

}  // namespace hone::passes
