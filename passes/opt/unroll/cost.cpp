#include "ir/analysis/cost.hpp"
#include "ir/analysis/variable_uses.hpp"
#include "passes/opt/unroll/plan.hpp"

namespace hone::passes {
namespace {

using namespace ir;

// Limits on the instructions that one loop may become.
constexpr std::uint64_t limit_when_asked = 32768;
constexpr std::uint64_t limit_with_exits = 2048;
constexpr std::uint64_t limit_to_free_an_array = 256;
constexpr std::uint64_t limit_otherwise = 32;
constexpr std::uint32_t max_trips_when_asked = 1024;
// Beside more work than this in each trip, the loop's own is too little to be worth any copies.
constexpr std::uint64_t max_cost_otherwise = 32;
// The counter, its test, the branches and the merge.
constexpr std::uint64_t loop_overhead = 7;

struct Body {
  std::uint64_t size = 0;
  std::uint64_t cost = 0;
  bool indexes_local = false;  // by a counter, so that unrolling may let the array become values
  bool repeats_loops = false;  // has an inner loop that would stay a loop in each copy
  bool has_exits = false;
};

bool is_asked(Block header, Goal goal) {
  return goal == Goal::speed && LoopMerge(header.merge_instruction()).asks(spv::LoopControlMask::Unroll);
}

bool is_phi_of(Value value, Block header) { return value.is(Op::Phi) && value.block() == header; }

bool depends_on_phi_of(Value value, Block header, int depth) {
  if (value.is(Op::Phi) || depth == 0) return is_phi_of(value, header);
  bool depends = false;
  if (is_pure(value.op()))
    value.for_each_operand([&](Value operand) { depends |= depends_on_phi_of(operand, header, depth - 1); });
  return depends;
}

// Whether unrolling `outer` may make the trip count of `inner` known.
bool bounds_depend_on(Block inner, Block outer) {
  constexpr int depth = 3;
  const auto test = inner.terminator().as<ConditionalBranch>();
  if (!test || !is_pure(test.condition().op())) return false;
  bool may_become_known = true;
  test.condition().for_each_operand([&](Value operand) {
    if (is_phi_of(operand, inner))
      operand = Phi(operand).incoming(block_order(inner.function()).predecessors(inner)[0]);
    may_become_known &= operand.is_constant() || depends_on_phi_of(operand, outer, depth);
  });
  return may_become_known;
}

Body measure(const UnrollPlan& plan) {
  Body body{.has_exits = plan.has_breaks};
  for (const Block block : plan.blocks) {
    body.has_exits |= may_write(block.terminator().op());
    body.repeats_loops |= block != plan.header && block.is_loop_header() && !bounds_depend_on(block, plan.header);
    for (const Instruction instruction : block.instructions()) {
      body.size += !is_debug(instruction.op());
      body.cost += machine_cost(instruction);
      if (is_access_chain(instruction) && root_of(instruction).is(Op::Variable) && is_local(root_of(instruction)))
        instruction.for_each_operand([&](Value index) { body.indexes_local |= is_phi_of(index, plan.header); });
    }
  }
  return body;
}

// Copies of a loop that stays a loop gain little, and the driver still sees the hint.
std::uint64_t size_limit(const UnrollPlan& plan, const Body& body, Goal goal) {
  if (body.repeats_loops) return body.size;
  if (is_asked(plan.header, goal)) return body.has_exits ? limit_with_exits : limit_when_asked;
  if (goal == Goal::size || plan.has_breaks) return body.size;
  if (body.indexes_local) return std::max(body.size, limit_to_free_an_array);
  return body.cost <= max_cost_otherwise ? std::max(body.size, limit_otherwise) : body.size;
}

}  // namespace

std::uint32_t most_trips_worth_unrolling(Block header, Goal goal) {
  return is_asked(header, goal) ? max_trips_when_asked : limit_otherwise;
}

std::optional<std::uint64_t> price_unrolling(const UnrollPlan& plan, Goal goal) {
  const Body body = measure(plan);
  const std::uint64_t each_copy = std::max(body.size, loop_overhead + 1) - loop_overhead;
  if (plan.trips.count * each_copy > size_limit(plan, body, goal)) return {};
  return plan.trips.count * body.size;
}

}  // namespace hone::passes
