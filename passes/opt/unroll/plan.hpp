// Whether a loop can be unrolled, and whether that pays.
#pragma once

#include "ir/analysis/trip_count.hpp"
#include "passes/passes.hpp"

namespace hone::passes {

struct UnrollPlan {
  ir::Block header;
  ir::TripCount trips;
  std::span<const ir::Block> blocks;
  bool has_breaks = false;     // besides the test; then all copies go inside one switch that they can leave
  bool has_continues = false;  // then each copy goes inside a switch of its own
  bool is_straight = false;    // branches only at the test; then the copies need no blocks
};

// Nothing if the loop's shape forbids unrolling, or it is not known to end within `max_trips`.
std::optional<UnrollPlan> plan_unrolling(ir::Block header, std::uint32_t max_trips);

// The most trips at which unrolling this loop could pay.
std::uint32_t most_trips_worth_unrolling(ir::Block header, Goal goal);
// How many instructions unrolling would copy; nothing if it does not pay.
std::optional<std::uint64_t> price_unrolling(const UnrollPlan& plan, Goal goal);

}  // namespace hone::passes
