// Unrolls loops whose trip count is known, by putting copies of the iterations in front. The original blocks stay as
// the last pass, which leaves at the test, so the code after the loop goes on using their values.
//
//   for (i = 0; i < 2; ++i)          a[0] = b[0];
//     a[i] = b[i];             =>    a[1] = b[1];
//                                    i = 2;
#include "ir/control_flow.hpp"
#include "ir/pass.hpp"
#include "ir/region_cloner.hpp"
#include "ir/unreachable_blocks.hpp"
#include "ir/value_spiller.hpp"
#include "passes/opt/unroll/plan.hpp"

namespace hone::passes {
namespace {

using namespace ir;

// What unrolling may add in all, beyond a multiple of the input's size.
constexpr std::uint64_t base_budget = 1 << 17;
constexpr std::uint64_t budget_factor = 16;

struct Plan : UnrollPlan {
  std::uint64_t price = 0;  // taken from the budget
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
    const std::optional<UnrollPlan> plan = plan_unrolling(header, most_trips_worth_unrolling(header, goal_));
    const std::optional<std::uint64_t> price = plan ? price_unrolling(*plan, goal_) : std::nullopt;
    std::uint64_t& spent = module_.spent.unrolled_instructions;
    if (!price || spent + *price > base_budget + budget_factor * module_.input_size) return {};
    spent += *price;
    return Plan{*plan, *price};
  }

  // With several ways out, which copy defined a value is known only at run time. A loop stays if no variable can
  // carry one of its values out.
  void spill_values_that_leave(std::vector<Plan>& plans) {
    std::vector<Plan*> plan_at(order_.size());
    for (Plan& plan : plans)
      for (const Block block : plan.blocks) plan_at[block.index()] = plan.has_breaks ? &plan : nullptr;
    std::vector<std::pair<Plan*, Use>> uses;
    for (const Block block : order_.blocks()) {
      for (const Instruction user : block.instructions()) {
        user.for_each_use([&](Use use) {
          const Value value = use.value();
          Plan* const home = value.block() && !value.is(Op::Label) ? plan_at[value.block().index()] : nullptr;
          if (!home || home == plan_at[use.place().index()]) return;
          home->is_dropped |= !is_debug(user.op()) && !ValueSpiller::can_spill(value);
          uses.emplace_back(home, use);
        });
      }
    }
    ValueSpiller spiller;
    for (const auto& [home, use] : uses)
      if (!home->is_dropped) spiller.spill(use);
    for (const Plan& plan : plans) module_.spent.unrolled_instructions -= plan.is_dropped ? plan.price : 0;
    std::erase_if(plans, [](const Plan& plan) { return plan.is_dropped; });
  }

  Block copy_of(Block block) { return Block(copies_[block]); }

  void unroll(const Plan& plan) {
    const Block header = plan.header;
    const Block merge = header.merge();
    const Block entry = order_.predecessors(header).front();
    const Block latch = order_.latch(header);
    SmallVector<Phi> phis;
    Values values;
    header.for_each_phi([&](Phi phi) {
      phis.push_back(phi);
      values.push_back(phi.incoming(entry));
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
      for (std::size_t i = 0; i < phis.size(); ++i) copies_.bind(phis[i], values[i], builder);
      if (plan.is_straight) {
        copy_straight_code(plan, last);
      } else {
        copies_.clone(plan.blocks, function_);
        retarget(last, placeholder, copy_of(header));
        finish_copy(plan);
        last = copy_of(latch);
        placeholder = copy_of(header);
      }
      for (std::size_t i = 0; i < phis.size(); ++i) values[i] = copies_[phis[i].incoming(latch)];
    }
    retarget(last, placeholder, header);

    for (std::size_t i = 0; i < phis.size(); ++i)
      phis[i].set_operands({values[i], last, phis[i].incoming(latch), latch});
    const ConditionalBranch test(plan.trips.test.terminator());
    // A continue before the test still needs its loop, which opt_dead_control_flow then dissolves if it can.
    // What the loop's controls said about its iterations is no longer true.
    if (plan.has_continues) {
      LoopMerge(header.merge_instruction()).remove_controls();
      return test.set_condition(module_.bool_constant(test.if_true() == plan.trips.leave));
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
      const Block body = Branch(header.terminator()).target();
      header.terminator().erase();
      Builder(module_, Cursor::after_block(header)).breakable_region(body, copy_of(plan.header.continue_target()));
    }
    for (const Block exit : order_.predecessors(merge)) {
      if (exit == plan.trips.leave || (exit == plan.trips.test && plan.trips.leave == merge)) continue;
      merge.for_each_phi([&](Phi phi) { phi.add_entry(copies_[phi.incoming(exit)], copy_of(exit)); });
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
  // Removing the unreachable blocks leaves the analyses fresh.
  return for_each_function(module, Preserves::control_flow, [&](Function function) {
    if (nesting(function).loops().empty()) return false;
    if (!copies) copies.emplace(module);
    return Unroller(function, goal, *copies).run();
  });
}

}  // namespace hone::passes
