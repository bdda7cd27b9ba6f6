#pragma once

#include <optional>

#include "ir/analysis/structure.hpp"

namespace hone::ir {

// A test that every iteration runs, and that is known to leave the loop after `count` trips round the back edge.
struct TripCount {
  Block test;
  Block stay;   // the successor of `test` until then
  Block leave;  // and then
  std::uint32_t count = 0;
};

// Runs the loop's counters on constants. `header` has two predecessors.
std::optional<TripCount> find_trip_count(Block header, std::uint32_t max_count);

}  // namespace hone::ir
