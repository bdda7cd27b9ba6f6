#include "passes/opt/sinkable_work.hpp"

#include <utility>

#include "ir/analysis/cost.hpp"
#include "ir/pass.hpp"

namespace hone::passes {

using namespace ir;

namespace {

constexpr std::uint32_t least_cost = 16;
constexpr int max_depth = 3;

}  // namespace

bool SinkableWork::is_costly(Value value) {
  // Uses are counted only where something is at stake.
  if (cost_of(value, max_depth, false) < least_cost) return false;
  if (!std::exchange(has_counted_, true)) count_uses(function_, uses_);
  return cost_of(value, max_depth, true) >= least_cost;
}

std::uint32_t SinkableWork::cost_of(Value value, int depth, bool minds_uses) const {
  if (depth == 0 || !is_pure(value.op()) || is_convergent(value.op()) || !value.block()) return 0;
  if (minds_uses && depth < max_depth && uses_.get(value) != 1) return 0;
  std::uint32_t cost = machine_cost(value);
  value.for_each_operand([&](Value operand) { cost += cost_of(operand, depth - 1, minds_uses); });
  return cost;
}

}  // namespace hone::passes
