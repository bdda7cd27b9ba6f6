// Computes once, before their branches, what several arms each compute for themselves, where that is expected to be
// no more work.
//
//   if (a) x = u * v + 1;          t = u * v;
//   if (b) y = u * v - 1;    =>    if (a) x = t + 1;
//                                  if (b) y = t - 1;
#include <utility>

#include "ir/analysis/cost.hpp"
#include "ir/memory.hpp"
#include "ir/pass.hpp"
#include "passes/opt/readable_uniforms.hpp"
#include "passes/opt/register_budget.hpp"
#include "passes/opt/simplify/value_table.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

using namespace ir;

// How often an arm is taken to run. Where invocations choose for themselves, it runs if any one of them does.
constexpr float odds_if_uniform = 0.5F;
constexpr float odds_if_divergent = 0.8F;
// What the shared values may hold at once.
constexpr std::uint32_t max_registers = 4;
// How far up the dominator tree work may go, which keeps the pass linear.
constexpr int max_steps = 32;

class Sharer {
 public:
  explicit Sharer(Function function)
      : function_(function),
        order_(block_order(function)),
        tree_(dominance(function)),
        nest_(nesting(function)),
        budget_(function, max_registers) {}

  bool run() {
    if (nest_.max_depth() == 0) return false;
    values_.reset(0);
    bool progress = false;
    for (const Block block : tree_.preorder()) {
      if (awaits_unrolling(block)) continue;
      const Block construct = nest_.construct(block);
      const bool is_in_arm = construct && !construct.is_loop_header();
      for (Instruction next = block.first(); next;) {
        const Instruction instruction = std::exchange(next, next.next());
        if (!is_pure(instruction.op()) && !instruction.is(Op::Load)) continue;
        progress |= visit(instruction, is_in_arm);
      }
    }
    return progress;
  }

 private:
  bool visit(Instruction instruction, bool is_in_arm) {
    const auto load = instruction.as<Load>();
    if (instruction.is_pinned() || is_convergent(instruction.op()) || (load && !is_constant_load(load))) return false;
    if (!instruction.type().is_plain_data() && !is_access_chain(instruction)) return false;
    // What is not in an arm is there for all that comes after it, which opt_simplify has seen to.
    const Instruction earlier(&function_.module(), is_in_arm
                                                       ? std::exchange(values_.entry_for(instruction), instruction.id())
                                                       : values_.find(instruction));
    if (earlier && share(earlier, instruction)) {
      values_.entry_for(instruction) = earlier.id();
      instruction.replace_with(earlier);
      return true;
    }
    if (load) uniforms_.note(load, load.block());
    return false;
  }

  // Makes `earlier` available to `later`, if that pays.
  bool share(Instruction earlier, Instruction later) {
    Block place = earlier.block();
    for (int steps = 0; !tree_.dominates(place, later.block()); place = tree_.parent(place))
      if (++steps > max_steps) return false;
    if (place == earlier.block()) return true;
    const Block loop = nest_.repeating_loop(place);
    if (loop != nest_.repeating_loop(earlier.block()) || loop != nest_.repeating_loop(later.block())) return false;
    if (!can_speculate(earlier) && !uniforms_.can_read(earlier, place, tree_)) return false;

    if (machine_cost(earlier) != 0 && odds_of(earlier.block(), place) + odds_of(later.block(), place) < 1) return false;
    if (!budget_.take(earlier, place, later.block())) return false;
    move_to(earlier, Cursor::before_exit(place));
    return true;
  }

  float odds_of(Block block, Block given) {
    float odds = 1;
    for (Block header = nest_.construct(block); header && header.index() >= given.index() && odds > 0;
         header = nest_.construct(header)) {
      if (header.is_loop_header()) continue;
      const auto choice = header.terminator().as<Choice>();
      const float each = budget_.uniformity().is_uniform(choice.selector()) ? odds_if_uniform : odds_if_divergent;
      odds *= choice.is(Op::Switch) ? each * each : each;
    }
    return odds;
  }

  Function function_;
  const BlockOrder& order_;
  const Dominance& tree_;
  const Nesting& nest_;
  ValueTable values_;
  ReadableUniforms uniforms_;
  RegisterBudget budget_;
};

}  // namespace

bool opt_share_work(Module& module) {
  return for_each_function(module, Preserves::control_flow, [](Function function) { return Sharer(function).run(); });
}

}  // namespace hone::passes
