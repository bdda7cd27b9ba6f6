// Unrolls loops whose trip count is known, by putting copies of the iterations in front. The original blocks stay as
// the last pass, which leaves at the test, so the code after the loop goes on using their values.
#include <tuple>

#include "ir/control_flow.hpp"
#include "ir/pass.hpp"
#include "passes/opt/early_exits.hpp"
#include "passes/passes.hpp"
#include "ir/analysis/trip_count.hpp"
#include "ir/analysis/variable_uses.hpp"

namespace hone::passes {
namespace {

using namespace ir;

// Limits on the instructions that one loop may become.
constexpr std::uint32_t limit_when_asked = 32768;
constexpr std::uint32_t limit_to_repeat_loops = 128;
constexpr std::uint32_t limit_with_exits = 2048;
constexpr std::uint32_t limit_to_free_an_array = 256;
constexpr std::uint32_t limit_otherwise = 32;
constexpr std::uint32_t max_trips = 1024;
// What unrolling may add in all, beyond a multiple of the input's size.
constexpr std::uint64_t base_budget = 1 << 17;
constexpr std::uint64_t budget_factor = 16;
// The counter, its test, the branches and the merge.
constexpr std::uint32_t loop_overhead = 7;

bool depends_on_phi_of(Value value, Block header, int depth) {
  if (value.is(Op::Phi) || depth == 0) return value.is(Op::Phi) && value.block() == header;
  bool depends = false;
  if (is_pure(value.op()))
    value.for_each_operand([&](Value operand) { depends |= depends_on_phi_of(operand, header, depth - 1); });
  return depends;
}

// Whether unrolling `outer` may make the trip count of `inner` known.
bool bounds_depend_on(Block inner, Block outer) {
  constexpr int depth = 3;
  const Instruction test = inner.terminator();
  if (!test.is(Op::BranchConditional) || !is_pure(test.operand(0).op())) return false;
  bool may_become_known = true;
  test.operand(0).for_each_operand([&](Value operand) {
    if (operand.is(Op::Phi) && operand.block() == inner)
      operand = incoming(operand, block_order(inner.function()).predecessors(inner)[0]);
    may_become_known &= operand.is_constant() || depends_on_phi_of(operand, outer, depth);
  });
  return may_become_known;
}

struct Plan {
  Block header;
  TripCount trips;
  std::span<const Block> blocks;
  std::uint64_t added = 0;     // instructions, taken from the budget
  bool has_breaks = false;     // besides the test; then all copies go inside one switch that they can leave
  bool has_continues = false;  // then each copy goes inside a switch of its own
  bool is_straight = false;    // branches only at the test; then the copies need no blocks
  bool is_dropped = false;
};

class Unroller {
 public:
  Unroller(Function function, Goal goal, RegionCloner& copies)
      : module_(function.module()),
        function_(function),
        goal_(goal),
        order_(block_order(function)),
        nest_(nesting(function)),
        copies_(copies) {}

  // Inner loops first. A loop around one that is unrolled waits for the next run, when its size is known.
  bool run() {
    std::vector<Plan> plans;
    const std::span<const Block> loops = nest_.loops();
    for (std::size_t i = loops.size(); i-- > 0;) {
      if (!plans.empty() && plans.back().header.index() < loops[i].merge().index()) continue;
      if (const std::optional<Plan> plan = make_plan(loops[i])) plans.push_back(*plan);
    }
    if (std::ranges::any_of(plans, &Plan::has_breaks)) spill_values_that_leave(plans);
    for (const Plan& plan : plans) unroll(plan);
    if (!plans.empty()) remove_unreachable_blocks(function_);
    return !plans.empty();
  }

 private:
  std::optional<Plan> make_plan(Block header) {
    const Word control = header.merge_instruction().literal(2);
    const Block merge = header.merge();
    const std::span<const Block> predecessors = order_.predecessors(header);
    if ((control & static_cast<Word>(spv::LoopControlMask::DontUnroll)) || predecessors.size() != 2 ||
        !order_.is_reachable(predecessors[1]) || nest_.header_of_merge(header) || merge.is_loop_header() ||
        nest_.continues_outer_loop(header))
      return {};
    const bool is_asked = (control & static_cast<Word>(spv::LoopControlMask::Unroll)) && goal_ == Goal::speed;
    const std::optional<TripCount> trips = find_trip_count(header, is_asked ? max_trips : limit_otherwise);
    if (!trips) return {};

    Plan plan{.header = header,
              .trips = *trips,
              .blocks = order_.construct(header),
              .has_breaks = order_.predecessors(merge).size() > 1,
              .has_continues = has_early_continue(header, order_, nest_)};
    if (plan.has_breaks && (plan.has_continues || !breaks_suit_a_switch(header, merge, order_, nest_))) return {};
    if (plan.has_continues && !breaks_suit_a_switch(header, header.continue_target(), order_, nest_)) return {};
    const Instruction exit = header.terminator();
    if (trips->test != header && !exit.is(Op::Branch) && exit.operand(1) != merge && exit.operand(2) != merge)
      return {};

    plan.is_straight =
        !plan.has_breaks && !plan.has_continues && std::ranges::none_of(plan.blocks.subspan(1), [&](Block block) {
          return block.merge_instruction() || block.first().is(Op::Phi) || block == trips->leave;
        });

    std::uint64_t size = 0;
    bool indexes_local = false;
    bool repeats_loops = false;
    bool has_exits = plan.has_breaks;
    for (const Block block : plan.blocks) {
      has_exits |= may_write(block.terminator().op());
      repeats_loops |= block != header && block.is_loop_header() && !bounds_depend_on(block, header);
      for (const Instruction instruction : block.instructions()) {
        size += !is_debug(instruction.op());
        if (is_access_chain(instruction) && root_of(instruction).is(Op::Variable) && is_local(root_of(instruction)))
          instruction.for_each_operand(
              [&](Value index) { indexes_local |= index.is(Op::Phi) && index.block() == header; });
      }
    }
    const std::uint64_t unrolled = trips->count * (std::max<std::uint64_t>(size, loop_overhead + 1) - loop_overhead);
    std::uint64_t limit = size;
    if (goal_ == Goal::speed && !plan.has_breaks)
      limit = std::max<std::uint64_t>(size, indexes_local ? limit_to_free_an_array : limit_otherwise);
    // Copies of a loop that stays a loop gain little, and the driver still sees the hint.
    if (repeats_loops) limit = size;
    if (is_asked) limit = repeats_loops ? limit_to_repeat_loops : has_exits ? limit_with_exits : limit_when_asked;
    plan.added = trips->count * size;
    if (unrolled > limit || module_.unrolled_size + plan.added > base_budget + budget_factor * module_.input_size)
      return {};
    module_.unrolled_size += plan.added;
    return plan;
  }

  // With several ways out, which copy defined a value is known only at run time. A loop stays if no variable can
  // carry one of its values out.
  void spill_values_that_leave(std::vector<Plan>& plans) {
    std::vector<Plan*> plan_at(order_.size());
    for (Plan& plan : plans)
      for (const Block block : plan.blocks) plan_at[block.index()] = plan.has_breaks ? &plan : nullptr;
    std::vector<std::tuple<Plan*, Instruction, std::uint32_t>> uses;
    for (const Block block : order_.blocks()) {
      for (const Instruction user : block.instructions()) {
        for (std::uint32_t i = 0; i < user.operand_count(); ++i) {
          if (user.is_literal(i) || user.operand(i).is(Op::Label) || !user.operand(i).block()) continue;
          Plan* const home = plan_at[user.operand(i).block().index()];
          if (!home || home == plan_at[(user.is(Op::Phi) ? Block(user.operand(i + 1)) : block).index()]) continue;
          home->is_dropped |= !is_debug(user.op()) && !ValueSpiller::can_spill(user.operand(i));
          uses.emplace_back(home, user, i);
        }
      }
    }
    ValueSpiller spiller;
    for (const auto& [home, user, index] : uses)
      if (!home->is_dropped) spiller.spill(user, index);
    for (const Plan& plan : plans) module_.unrolled_size -= plan.is_dropped ? plan.added : 0;
    std::erase_if(plans, [](const Plan& plan) { return plan.is_dropped; });
  }

  Block copy_of(Block block) { return Block(copies_[block]); }

  void unroll(const Plan& plan) {
    const Block header = plan.header;
    const Block merge = header.merge();
    const Block entry = order_.predecessors(header).front();
    const Block latch = order_.latch(header);
    Values phis;
    Values values;
    header.for_each_phi([&](Value phi) {
      phis.push_back(phi);
      values.push_back(incoming(phi, entry));
    });

    // `last` branches to `placeholder` until the next copy exists.
    Block last = module_.add_block(function_);
    Block placeholder = header;
    retarget(entry, header, last);
    Builder builder(module_, Cursor::after_block(last));
    if (plan.has_breaks)
      builder.breakable_region(header, merge);
    else
      builder.branch(header);

    for (std::uint32_t trip = 0; trip < plan.trips.count; ++trip) {
      copies_.reset();
      builder.cursor = Cursor::before_exit(last);
      for (std::size_t i = 0; i < phis.size(); ++i) copies_.map(phis[i], builder.keep_non_uniform(phis[i], values[i]));
      if (plan.is_straight) {
        copy_straight_code(plan, last);
      } else {
        copies_.clone(plan.blocks, function_);
        retarget(last, placeholder, copy_of(header));
        finish_copy(plan);
        last = copy_of(latch);
        placeholder = copy_of(header);
      }
      for (std::size_t i = 0; i < phis.size(); ++i) values[i] = copies_[incoming(phis[i], latch)];
    }
    retarget(last, placeholder, header);

    for (std::size_t i = 0; i < phis.size(); ++i)
      phis[i].set_operands(std::array{values[i].id(), last.id(), incoming(phis[i], latch).id(), latch.id()});
    const Instruction test = plan.trips.test.terminator();
    // A continue before the test still needs its loop, which opt_dead_control_flow then dissolves if it can.
    // What the loop's controls said about its iterations is no longer true.
    if (plan.has_continues) {
      header.merge_instruction().set_operands(std::array<Word, 3>{merge.id(), header.continue_target().id(), 0});
      return test.set_operand(0, module_.bool_constant(test.operand(1) == plan.trips.leave));
    }
    header.merge_instruction().erase();
    fold_branch(plan.trips.test, plan.trips.leave);
  }

  void copy_straight_code(const Plan& plan, Block into) {
    Builder builder(into.terminator());
    for (const Block block : plan.blocks) {
      const Instruction end = Cursor::before_exit(block).next();
      for (Instruction original = Cursor::after_phis(block).next(); original != end; original = original.next())
        copies_.clone(original, builder);
    }
  }

  void finish_copy(const Plan& plan) {
    const Block header = copy_of(plan.header);
    const Block merge = plan.header.merge();
    header.merge_instruction().erase();
    fold_branch(copy_of(plan.trips.test), copy_of(plan.trips.stay));
    if (plan.has_continues) {
      const Block body(header.terminator().operand(0));
      header.terminator().erase();
      Builder(module_, Cursor::after_block(header)).breakable_region(body, copy_of(plan.header.continue_target()));
    }
    for (const Block exit : order_.predecessors(merge)) {
      if (exit == plan.trips.leave || (exit == plan.trips.test && plan.trips.leave == merge)) continue;
      merge.for_each_phi([&](Value phi) { phi.add_phi_entry(copies_[incoming(phi, exit)], copy_of(exit)); });
    }
  }

  Module& module_;
  Function function_;
  Goal goal_;
  const BlockOrder& order_;
  const Nesting& nest_;
  RegionCloner& copies_;
};

}  // namespace

bool opt_loop_unroll(Module& module, Goal goal) {
  std::optional<RegionCloner> copies;
  return for_each_function(module, Preserves::nothing, [&](Function function) {
    if (nesting(function).loops().empty()) return false;
    if (!copies) copies.emplace(module);
    return Unroller(function, goal, *copies).run();
  });
}

}  // namespace hone::passes
