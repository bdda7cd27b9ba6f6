// Mesa compiles a switch as one `if` after another, and cannot see that one of them always runs. So it tests every
// case, and takes each result of the switch to be one that an earlier iteration of a loop may have left.
//
// lower_switches turns a short switch into a chain of selections:
//
//   switch (x) { case 1: a(); break; case 2: b(); break; default: c(); }
//     =>    if (x == 1) a(); else if (x == 2) b(); else c();
//
// lower_switch_phis gives the results of the others, in loops, a value before the switch.
#include "ir/analysis/exits.hpp"
#include "ir/control_flow.hpp"
#include "ir/pass.hpp"
#include "ir/phi_demotion.hpp"
#include "ir/unreachable_blocks.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

using namespace ir;

// For more, other drivers have better ways than a chain.
constexpr std::uint32_t max_cases = 32;
constexpr std::uint32_t max_depth = 512;

bool has_cases(Block header) {
  return header.terminator().is(Op::Switch) && Switch(header.terminator()).case_count() != 0;
}

struct Arm {
  Block first;
  Block last;  // null if it never comes to the merge
};
struct Chain {
  Block header;
  SmallVector<Arm> arms;  // the default last
};

std::optional<Chain> plan_chain(Block header, const BlockOrder& order, const Nesting& nest) {
  const Switch choice(header.terminator());
  const Block merge = header.merge();
  if (choice.case_count() > max_cases || choice.selector().is_constant() || choice.selector().is_undefined() ||
      !choice.selector().type().is_plain_data() || nest.is_continue_target(merge) || !can_demote_phis(merge) ||
      !merge_is_reached_plainly(header, order, nest))
    return {};
  Chain chain{header, {}};
  for (const auto [constant, target] : choice.cases())
    if (target != choice.default_target() && std::ranges::count(chain.arms, target, &Arm::first) == 0)
      chain.arms.push_back({target, {}});
  if (chain.arms.empty()) return {};
  chain.arms.push_back({choice.default_target(), {}});
  for (Arm& arm : chain.arms) {
    if (arm.first == merge) continue;
    if (order.predecessors(arm.first).size() != 1 || nest.construct(arm.first) != header) return {};
    for (const Block from : order.predecessors(merge)) {
      if (!order.is_reachable(from)) return {};
      if (from != header && dominance(header.function()).dominates(arm.first, from)) arm.last = from;
    }
  }
  return chain;
}

Value leads_to(Builder& builder, Switch choice, Block target) {
  Value any;
  for (const auto [constant, case_target] : choice.cases()) {
    if (case_target != target) continue;
    const Value equal = builder.compare(Op::IEqual, choice.selector(), constant);
    any = any ? builder.binary(Op::LogicalOr, any, equal) : equal;
  }
  return any;
}

void build_chain(const Chain& chain) {
  Module& module = chain.header.module();
  const Function function = chain.header.function();
  const Switch choice(chain.header.terminator());
  const Instruction selection = chain.header.merge_instruction();
  const Block end = chain.header.merge();
  demote_phis(end);
  Builder builder(selection);
  Block merge = end;
  const auto enter = [&](const Arm& arm) {
    if (arm.last) retarget(arm.last, end, merge);
    return arm.first == end ? merge : arm.first;
  };
  for (std::size_t i = 0; i + 1 < chain.arms.size(); ++i) {
    const Value condition = leads_to(builder, choice, chain.arms[i].first);
    const bool is_last = i + 2 == chain.arms.size();
    const Block otherwise = is_last ? enter(chain.arms[i + 1]) : module.add_block(function);
    SelectionMerge(builder.insert(module.clone(selection))).set_merge(merge);
    builder.branch_if(condition, enter(chain.arms[i]), otherwise);
    if (is_last) break;
    const Block inner_merge = module.add_block(function);
    builder.cursor = Cursor::after_block(inner_merge);
    builder.branch(merge);
    merge = inner_merge;
    builder.cursor = Cursor::after_block(otherwise);
  }
  selection.erase();
  choice.erase();
}

bool make_chains(Function function) {
  if (std::ranges::none_of(block_order(function).blocks(), has_cases)) return false;
  const BlockOrder& order = block_order(function);
  const Nesting& nest = nesting(function);
  if (nest.max_depth() * max_cases > max_depth) return false;
  std::vector<Chain> chains;
  for (const Block header : order.blocks())
    if (order.is_reachable(header) && has_cases(header))
      if (const std::optional<Chain> chain = plan_chain(header, order, nest)) chains.push_back(*chain);
  // An arm that has phis has only the switch before it.
  for (const Chain& chain : chains)
    for (const Arm& arm : chain.arms)
      if (arm.first != chain.header.merge()) arm.first.for_each_phi([](Phi phi) { phi.replace_with(phi.value(0)); });
  for (const Chain& chain : chains) build_chain(chain);
  if (!chains.empty()) remove_unreachable_blocks(function);
  return !chains.empty();
}

bool seed_results(Function function) {
  bool progress = false;
  for (const Block header : block_order(function).blocks()) {
    if (!has_cases(header) || !nesting(function).loop(header) || !can_demote_phis(header.merge())) continue;
    // The header may store a result of its own, which must come later.
    const Instruction previous = header.merge_instruction().previous();
    for (const Value variable : demote_phis(header.merge())) {
      const bool follows_code = previous && !previous.is(Op::Phi);
      Builder builder(function.module(), follows_code ? Cursor::after(previous) : Cursor::after_phis(header));
      builder.store(variable, function.module().null_constant(variable.type().pointee()));
      progress = true;
    }
  }
  return progress;
}

}  // namespace

bool lower_switches(Module& module) {
  // Removing the unreachable blocks leaves the analyses fresh.
  return for_each_function(module, Preserves::control_flow, make_chains);
}

bool lower_switch_phis(Module& module) { return for_each_function(module, Preserves::control_flow, seed_results); }

}  // namespace hone::passes
