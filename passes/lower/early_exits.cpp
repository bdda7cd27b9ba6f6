// Removes the breaks from the middle of a switch, as inlining and unrolling leave them, and the continues from loops.
// A driver builds such a switch as a loop that runs once, which is slower and keeps more values alive, and may not
// unroll such a loop. The code that the jump skips goes into the other arm, or else behind a flag.
//
//   switch (0) { default:                  left = false;
//     if (a) {                             if (a) {
//       if (b) break;             =>         if (b) left = true;
//       f();                                 else f();
//     }                                    }
//     g();                                 if (!left) g();
//   }
#include "ir/analysis/exits.hpp"
#include "ir/control_flow.hpp"
#include "ir/pass.hpp"
#include "ir/phi_demotion.hpp"
#include "ir/unreachable_blocks.hpp"
#include "ir/value_spiller.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

using namespace ir;

// Each exit may deepen the nesting by one.
constexpr std::size_t max_exits = 32;
constexpr std::uint32_t max_depth = 256;
// Each round takes one level of nested constructs.
constexpr int max_rounds = 8;

// The branches from the selections inside a switch to its merge, or inside a loop to its continue target.
struct EarlyExits {
  Block header;
  Block target;
};

// A selection with exits somewhere inside it.
struct Holder {
  Block header;
  Block merge;
  Block outer;  // the header of the construct around it
};

class ExitRemover {
 public:
  ExitRemover(EarlyExits construct, const BlockOrder& order, const Nesting& nest)
      : module_(construct.header.module()),
        region_(construct.header),
        target_(construct.target),
        order_(order),
        nest_(nest) {}

  bool plan() {
    const std::span<const Block> exits = order_.predecessors(target_);
    if (exits.size() > max_exits + 1 || !can_demote_phis(target_)) return false;
    for (const Block exit : exits) {
      if (exit == region_ && exit.terminator().is(Op::Switch)) continue;
      if (exit == region_ || !order_.is_reachable(exit) || nest_.breakable(exit) != region_) return false;
      const bool is_header = static_cast<bool>(exit.merge_instruction());
      if (is_header ? exit.is_loop_header() || !exit.terminator().is(Op::BranchConditional) : !ends_plainly(exit))
        return false;
      if (!is_header && nest_.construct(exit) == region_) continue;
      exits_.push_back(exit);
      for (Block header = is_header ? exit : nest_.construct(exit); header != region_; header = nest_.construct(header))
        if (!note_holder(header)) return false;
    }
    // The code after a selection is wrapped once all that follows it has been.
    std::ranges::sort(holders_, std::greater(), [](const Holder& holder) { return holder.merge.index(); });
    return !exits_.empty() && has_no_fallthrough() && can_spill_all();
  }

  void apply() {
    Values variables = demote_phis(target_);
    for (const Holder& holder : holders_) variables.append(demote_phis(holder.merge));
    Builder builder(module_, Cursor::after_phis(region_));
    left_ = builder.local_variable(module_.bool_type());
    builder.cursor = Cursor::after_phis(region_);
    builder.store(left_, module_.bool_constant(false));
    // Otherwise a loop around the construct would seem to carry them.
    for (const Value variable : variables) builder.store(variable, module_.poison(variable.type().pointee()));

    for (const Block exit : exits_) leave_selection(exit);
    for (const Holder& holder : holders_) skip_what_follows(holder);
  }

 private:
  bool note_holder(Block header) {
    if (std::ranges::count(holders_, header, &Holder::header)) return true;
    const Block merge = header.merge();
    holders_.push_back({header, merge, nest_.construct(header)});
    // In a continue construct, a merge that never runs keeps its edges, and they may lead elsewhere.
    if (!order_.is_reachable(merge) && !merge.terminator().is(Op::Unreachable)) return false;
    return !nest_.is_continue_target(merge) && can_demote_phis(merge) &&
           merge_is_reached_plainly(header, order_, nest_);
  }

  [[nodiscard]] bool has_no_fallthrough() const {
    bool result = true;
    if (region_.terminator().is(Op::Switch))
      region_.for_each_successor([&](Block arm) { result &= arm == target_ || order_.predecessors(arm).size() == 1; });
    return result;
  }

  // The new edges may pass by definitions.
  [[nodiscard]] bool can_spill_all() const {
    for (const Block block : order_.construct(region_).subspan(1))
      for (const Instruction instruction : block.instructions())
        if (instruction.type() && !instruction.type().is(Op::TypeVoid) && !ValueSpiller::can_spill(instruction))
          return false;
    return true;
  }

  // The exit sets the flag, and goes to the merge of its selection.
  void leave_selection(Block exit) {
    const Block merge = (exit.merge_instruction() ? exit : nest_.construct(exit)).merge();
    Builder builder(exit.terminator());
    if (exit.merge_instruction()) {
      const Block arm = module_.add_block(exit.function());
      retarget(exit, target_, arm);
      builder.cursor = Cursor::after_block(arm);
      builder.cursor = Cursor::before(builder.branch(merge));
    } else {
      retarget(exit, target_, merge);
    }
    builder.store(left_, module_.bool_constant(true));
    arms_.emplace_back(merge, builder.cursor.block());
  }

  [[nodiscard]] bool ends_a_construct(Block block) const {
    if (!order_.contains(block)) return false;
    const Block header = nest_.header_of_merge(block);
    return (header && header.merge() == block) || nest_.continues_outer_loop(block);
  }

  // The last block of the code that runs from `block` to `after`, or that leaves in some other way.
  [[nodiscard]] Block end_of_run(Block block, Block after) const {
    while (true) {
      Block next = block.merge();
      if (!next) {
        block.for_each_successor([&](Block successor) {
          if (successor != after && !ends_a_construct(successor)) next = successor;
        });
      }
      if (!next) return block;
      block = next;
    }
  }

  void skip_what_follows(const Holder& holder) {
    const Block merge = holder.merge;
    const Block after = holder.outer == region_ ? target_ : holder.outer.merge();
    if (!order_.is_reachable(merge)) merge.terminator().rewrite(Op::Branch, {after});
    const Instruction first = Cursor::after_declarations(merge).next();
    if (first.is(Op::Branch) && Branch(first).target() == after) return;

    const Block joined = module_.add_block(merge.function());
    Builder builder(module_, Cursor::after_block(joined));
    builder.branch(after);
    retarget(end_of_run(merge, after), after, joined);
    // If only one arm ever came here, what follows is the end of that arm.
    if (order_.predecessors(merge).size() == 1) {
      for (const auto& [target, exit] : arms_)
        if (target == merge) retarget(exit, merge, joined);
      return SelectionMerge(holder.header.merge_instruction()).set_merge(joined);
    }
    builder.cursor = Cursor::before_block(merge);
    const Block rest = split_block(builder);
    const Value has_left = builder.load(left_);
    builder.selection_merge(joined);
    builder.branch_if(has_left, joined, rest);
  }

  using Arm = std::pair<Block, Block>;  // a merge, and an exit that now goes there

  Module& module_;
  Block region_;
  Block target_;
  const BlockOrder& order_;
  const Nesting& nest_;
  std::vector<Block> exits_;
  std::vector<Holder> holders_;
  std::vector<Arm> arms_;
  Value left_;
};

// Rewrites the constructs that it can, but none that is around another which it has rewritten.
bool remove_early_exits(std::span<const EarlyExits> constructs) {
  if (constructs.empty()) return false;
  const Function function = constructs[0].header.function();
  const BlockOrder& order = block_order(function);
  const Nesting& nest = nesting(function);
  if (nest.max_depth() > max_depth) return false;
  std::vector<ExitRemover> removers;
  Block taken;
  for (std::size_t i = constructs.size(); i-- > 0;) {
    if (taken && taken.index() <= constructs[i].header.merge().index()) continue;
    ExitRemover remover(constructs[i], order, nest);
    if (!remover.plan()) continue;
    removers.push_back(std::move(remover));
    taken = constructs[i].header;
  }
  if (removers.empty()) return false;
  for (ExitRemover& remover : removers) remover.apply();
  remove_unreachable_blocks(function);
  repair_dominance(function);
  return true;
}

bool lower_exits(Function function) {
  for (int round = 0; round < max_rounds; ++round) {
    const BlockOrder& order = block_order(function);
    std::vector<EarlyExits> constructs;
    for (const Block header : order.blocks()) {
      const Block target = header.terminator().is(Op::Switch) ? header.merge() : header.continue_target();
      if (target && target != header && order.is_reachable(header) && order.predecessors(target).size() > 1)
        constructs.push_back({header, target});
    }
    if (!remove_early_exits(constructs)) return round > 0;
  }
  return true;
}

}  // namespace

bool lower_early_exits(Module& module) {
  // Removing the unreachable blocks leaves the analyses fresh.
  return for_each_function(module, Preserves::control_flow, lower_exits);
}

}  // namespace hone::passes
