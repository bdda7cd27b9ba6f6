// Leaves each callee with one return, so that it can be inlined. The body goes inside a switch with one case, and a
// return becomes a break. One inside a loop or another switch also sets a flag, which is tested after each construct
// that it has to leave.
//
//   while (more()) {                  switch (0) { default:
//     if (found) return a;      =>      while (more()) { if (found) { result = a; returned = true; break; } }
//   }                                   if (returned) break;
//   return b;                           result = b; break;
//                                     }
//                                     return result;
#include "passes/lower/returns.hpp"

#include <utility>

#include "ir/control_flow.hpp"
#include "ir/pass.hpp"
#include "ir/value_spiller.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

using namespace ir;

// The construct that a break from this block leaves; null for the whole body.
Block construct_to_leave(Block block, const Nesting& nest) {
  return nest.loop(block) ? nest.loop(block) : nest.breakable(block);
}

// A new exit from a loop or switch passes by the definitions in it, and gives the phis at its merge an undefined value.
bool can_add_exits(Function function, const Nesting& nest) {
  bool result = true;
  function.for_each_instruction([&](Instruction user) {
    result &= !user.is(Op::Phi) || user.type().is_plain_data();
    user.for_each_operand([&](Value value) {
      if (is_debug(user.op()) || value.is(Op::Label) || !value.block() || value.block() == user.block()) return;
      result &= !nest.breakable(value.block()) || ValueSpiller::can_spill(value);
    });
  });
  return result;
}

struct Jump {
  Instruction from;  // a return, or the merge block where the flag is tested
  Block target;      // null for the function's end
};

}  // namespace

bool lower_to_single_return(Function function) {
  Module& module = function.module();
  const BlockOrder& order = block_order(function);
  const Nesting& nest = nesting(function);
  std::vector<Jump> returns;
  std::vector<Jump> tests;
  std::vector<std::uint8_t> is_tested(order.size());
  for (const Block block : order.blocks()) {
    if (!block.terminator().is(Op::Return) && !block.terminator().is(Op::ReturnValue)) continue;
    Block left = construct_to_leave(block, nest);
    returns.push_back({block.terminator(), left ? left.merge() : Block()});
    while (left && !std::exchange(is_tested[left.index()], true)) {
      const Block merge = left.merge();
      if (merge.is_loop_header() || nest.is_continue_target(merge)) return false;
      left = construct_to_leave(left, nest);
      tests.push_back({merge, left ? left.merge() : Block()});
    }
  }
  if (returns.empty() || (returns.size() == 1 && !nest.construct(returns[0].from.block()))) return true;
  const bool has_value = !function.type().is(Op::TypeVoid);
  if (has_value && !function.type().suits_a_local()) return false;
  if (!tests.empty() && !can_add_exits(function, nest)) return false;

  Builder builder(module, Cursor::after_declarations(function.entry()));
  const Block body = split_block(builder);
  const Block end = module.add_block(function);
  const Value result = has_value ? builder.local_variable(function.type()) : Value();
  if (result) result.add_flags(function.flags() & flag::relaxed_precision);
  const Value returned = tests.empty() ? Value() : builder.local_variable(module.bool_type());
  if (returned) builder.store(returned, module.bool_constant(false));
  builder.breakable_region(body, end);
  builder.cursor = Cursor::after_block(end);
  if (has_value)
    builder.emit(Op::ReturnValue, {}, {builder.load(result)});
  else
    builder.emit(Op::Return);

  const auto jump = [&](Block target) {
    if (target) add_undefined_incoming(target, builder.cursor.block());
    builder.branch(target ? target : end);
  };
  for (const auto& [exit, target] : returns) {
    builder.stand_before(exit);
    if (has_value) builder.store(result, Return(exit).value());
    if (target) builder.store(returned, module.bool_constant(true));
    jump(target);
    exit.erase();
  }
  for (const auto& [merge, target] : tests) {
    builder.cursor = Cursor::after_phis(Block(merge));
    const Value has_returned = builder.load(returned);
    const Block rest = split_block(builder);
    const Block leave = module.add_block(function);
    builder.selection_merge(rest);
    builder.branch_if(has_returned, leave, rest);
    builder.cursor = Cursor::after_block(leave);
    jump(target);
  }
  invalidate(function);
  if (!tests.empty()) repair_dominance(function);
  return true;
}

bool lower_returns(Module& module) {
  return for_each_function(module, Preserves::nothing, [&](Function function) {
    if (module.is_entry_point(function) || function.asks(spv::FunctionControlMask::DontInline)) return false;
    const Block newest = function.newest_block();
    return lower_to_single_return(function) && function.newest_block() != newest;
  });
}

}  // namespace hone::passes
