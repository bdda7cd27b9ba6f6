// Does once what both arms of a selection do: before it if they start with that, and after it if they end by storing
// to one place. Invocations that take different arms otherwise run both copies.
//
//   if (c) v[i * 4] = a;            p = &v[i * 4];
//   else v[i * 4] = b;        =>    *p = c ? a : b;
#include <utility>

#include "ir/analysis/cost.hpp"
#include "ir/analysis/exits.hpp"
#include "ir/images.hpp"
#include "ir/memory.hpp"
#include "ir/pass.hpp"
#include "passes/opt/register_budget.hpp"
#include "passes/opt/simplify/value_table.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

using namespace ir;

// Looking further would cost more time, and keep more values alive, than it saves.
constexpr std::uint32_t max_instructions = 256;
constexpr std::uint32_t max_registers = 16;
constexpr int max_image_depth = 4;

// An index into descriptors or push constants must be the same in all invocations that use it together. It may be so
// in each arm and yet differ between them.
bool has_index_for_its_arm(Value operand, int depth = 0) {
  if (is_image_or_sampler(operand.type())) {
    bool result = depth == max_image_depth || !can_remake_image(operand);
    if (!result) operand.for_each_operand([&](Value source) { result |= has_index_for_its_arm(source, depth + 1); });
    return result;
  }
  if (!is_access_chain(operand) || operand.has_flag(flag::non_uniform)) return false;
  const Deref path(operand);
  const StorageClass storage = operand.type().storage_class();
  if (storage == StorageClass::PushConstant) return std::ranges::any_of(path.steps(), &DerefStep::is_computed);
  const bool has_descriptors = storage == StorageClass::UniformConstant || storage == StorageClass::Uniform ||
                               storage == StorageClass::StorageBuffer;
  return has_descriptors && !path.root().type().pointee().is(Op::TypeStruct) && !path.steps().empty() &&
         path.steps()[0].is_computed();
}

bool may_leave_its_arm(Instruction instruction) {
  bool result = !instruction.is_pinned();
  instruction.for_each_operand([&](Value operand) { result = result && !has_index_for_its_arm(operand); });
  return result;
}

// visit(Instruction) for those of an arm's first block that would give the same before the branch.
template <class Visit>
void for_each_movable(Block arm, Visit visit) {
  bool has_written = false;
  std::uint32_t seen = 0;
  for (Instruction next = arm.first(); next && seen < max_instructions;) {
    const Instruction instruction = std::exchange(next, next.next());
    const Op op = instruction.op();
    if (!is_known(op)) return;  // it may end the invocation
    seen += !is_debug(op);
    has_written |= has_side_effects(instruction);
    if (op != Op::Load && !is_pure(op)) continue;
    if (op != Op::Load ||
        (!is_ordered_access(instruction) && (!has_written || is_read_only(Load(instruction).pointer()))))
      visit(instruction);
  }
}

bool hoist_common(Block header, ValueTable& values, RegisterBudget& budget) {
  const ConditionalBranch branch(header.terminator());
  SmallVector<Instruction, 32> first_arm;
  for_each_movable(branch.if_true(), [&](Instruction instruction) { first_arm.push_back(instruction); });
  if (first_arm.empty()) return false;
  values.reset(first_arm.size());
  for (const Instruction instruction : first_arm) values.entry_for(instruction) = instruction.id();
  bool progress = false;
  for_each_movable(branch.if_false(), [&](Instruction instruction) {
    const Instruction twin(&header.module(), values.find(instruction));
    if (!twin || !may_leave_its_arm(twin) || instruction.is_pinned()) return;
    if (twin.block() != header) {
      if (!budget.take(twin, header, branch.if_true())) return;
      // A derivative may move too: where it was defined, all of its quad took one arm, and so came this way.
      Module::unlink(twin);
      Builder(header.module(), Cursor::before_exit(header)).insert(twin);
    }
    instruction.replace_with(twin);
    progress = true;
  });
  return progress;
}

// The store that is the last thing in a block to touch memory; null if there is none that may move.
Store last_store(Block block) {
  for (const Instruction instruction : block.reversed()) {
    if (!may_read(instruction.op()) && !may_write(instruction.op())) continue;
    const auto store = instruction.as<Store>();
    const bool may_move = store && !is_ordered_access(store) && may_leave_its_arm(store) &&
                          !store.value().is_pinned() && store.value().type().is_plain_data() &&
                          store.value().type().width();
    return may_move ? store : Store();
  }
  return {};
}

bool sink_stores(Block header, const BlockOrder& order, const Nesting& nest) {
  const Block merge = header.merge();
  const std::span<const Block> ends = order.predecessors(merge);
  const auto ends_an_arm = [&](Block end) { return ends_plainly(end) && order.is_reachable(end); };
  if (ends.size() != 2 || !std::ranges::all_of(ends, ends_an_arm) || merge.is_loop_header() ||
      nest.is_continue_target(merge))
    return false;
  for (bool progress = false;; progress = true) {
    const Store first = last_store(ends[0]);
    const Store second = last_store(ends[1]);
    if (!first || !second || first.pointer() != second.pointer() || first.value().type() != second.value().type() ||
        !(first.operands(2) == second.operands(2)))
      return progress;
    Builder builder(header.module());
    first.use_of_value().set(
        builder.phi(merge, first.value().type(), {{first.value(), ends[0]}, {second.value(), ends[1]}}));
    move_to(first, Cursor::after_phis(merge));
    second.erase();
  }
}

}  // namespace

bool opt_common_arms(Module& module) {
  ValueTable values;
  return for_each_function(module, Preserves::control_flow, [&](Function function) {
    const BlockOrder& order = block_order(function);
    RegisterBudget budget(function, max_registers);
    bool progress = false;
    // Inner selections first, so that what they give up can go on through the outer ones.
    for (std::size_t i = order.size(); i-- > 0;) {
      const Block header = order.blocks()[i];
      const auto branch = header.terminator().as<ConditionalBranch>();
      if (!branch || !header.merge_instruction().is(Op::SelectionMerge) || branch.if_true() == branch.if_false() ||
          awaits_unrolling(header))
        continue;
      const auto is_own_arm = [&](Block arm) {
        return order.predecessors(arm).size() == 1 && !nesting(function).continues_outer_loop(arm) &&
               nesting(function).loop(arm) == nesting(function).loop(header);
      };
      if (is_own_arm(branch.if_true()) && is_own_arm(branch.if_false()))
        progress |= hoist_common(header, values, budget);
      progress |= sink_stores(header, order, nesting(function));
    }
    return progress;
  });
}

}  // namespace hone::passes
