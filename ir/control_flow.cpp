#include "ir/control_flow.hpp"

#include <unordered_set>
#include <utility>

namespace hone::ir {
namespace {

// Splitting and joining move code between blocks that run together, so convergent code may go too.
void append_to(Block block, Instruction moved) {
  Module::unlink(moved);
  block.module().link(moved, block);
}

void move_tail(Instruction first, Block to) {
  const Block from = first.block();
  for (Instruction next = first; next;) {
    const Instruction moved = std::exchange(next, next.next());
    // That one belongs in the entry block.
    if (!moved.is(Op::DebugFunctionDefinition)) append_to(to, moved);
  }
  to.for_each_successor([&](Block successor) { rename_incoming(successor, from, to); });
}

// Needs no analysis, since those may be stale.
Block find_back_edge(Block header) {
  std::vector<Block> pending{header};
  std::unordered_set<Id> seen{header.id(), header.merge().id()};
  while (!pending.empty()) {
    const Block block = pending.back();
    pending.pop_back();
    bool goes_back = false;
    const auto visit = [&](Block next) {
      if (seen.insert(next.id()).second) pending.push_back(next);
    };
    if (block.merge()) visit(block.merge());
    block.for_each_successor([&](Block successor) {
      goes_back |= successor == header;
      visit(successor);
    });
    if (goes_back) return block;
  }
  throw InvalidModule("a loop has no back edge");
}

// A loop that is its own continue target gets a separate one, so that the rest of its header may grow into a body.
void add_continue_target(Block header, LoopMerge merge) {
  const Block old_latch = find_back_edge(header);
  const Block latch = header.module().add_block(header.function());
  move_tail(old_latch.terminator(), latch);
  Builder(header.module(), Cursor::after_block(old_latch)).branch(latch);
  merge.set_continue_target(latch);
}

// Only a loop's header may branch two ways inside the loop without a merge of its own.
void add_merge_if_needed(ConditionalBranch branch, LoopMerge loop) {
  if (branch.goes_to(loop.merge()) || branch.goes_to(loop.continue_target()) || branch.if_true() == branch.if_false())
    return;
  const Block unused_merge = branch.module().add_block(branch.block().function());
  Builder(branch.module(), Cursor::after_block(unused_merge)).emit(Op::Unreachable);
  Builder(branch).selection_merge(unused_merge);
}

}  // namespace

void add_undefined_incoming(Block block, Block predecessor) {
  block.for_each_phi([&](Phi phi) { phi.add_entry(block.module().poison(phi.type()), predecessor); });
}

void remove_incoming(Block block, Block predecessor) {
  block.for_each_phi([&](Phi phi) { phi.filter_entries([&](Block from) { return from != predecessor; }); });
}

// The phis of a block nearly always list its predecessors in one order, so each first looks where the last one found
// it.
void rename_incoming(Block block, Block from, Block to) {
  std::uint32_t at = 0;
  block.for_each_phi([&](Phi phi) {
    if (at >= phi.entry_count() || phi.from(at) != from)
      for (at = 0; at < phi.entry_count() && phi.from(at) != from;) ++at;
    if (at < phi.entry_count()) phi.set_from(at, to);
  });
}

void retarget(Block block, Block from, Block to) {
  block.terminator().map_operands([&](Instruction operand) -> Instruction { return operand == from ? to : operand; });
}

void fold_branch(Block block, Block target) {
  block.for_each_successor([&](Block successor) {
    if (successor != target) remove_incoming(successor, block);
  });
  if (block.merge_instruction().is(Op::SelectionMerge)) block.merge_instruction().erase();
  block.terminator().rewrite(Op::Branch, {target});
}

Block split_loop_header(Block header) {
  Module& module = header.module();
  const LoopMerge merge(header.merge_instruction());
  const Block rest = module.add_block(header.function());
  Module::unlink(merge);
  move_tail(Cursor::after_phis(header).next(), rest);
  Builder builder(module, Cursor::after_block(header));
  builder.insert(merge);
  builder.branch(rest);

  const Instruction exit = rest.terminator();
  if (merge.continue_target() == header) add_continue_target(header, merge);
  if (exit.block() == rest && exit.is(Op::BranchConditional)) add_merge_if_needed(ConditionalBranch(exit), merge);
  return rest;
}

Block split_block(Builder& builder) {
  if (builder.cursor.block().is_loop_header()) {
    const bool at_exit = builder.cursor == Cursor::before_exit(builder.cursor.block());
    const Block rest = split_loop_header(builder.cursor.block());
    if (at_exit) builder.cursor = Cursor::before_exit(rest);
  }
  const Block head = builder.cursor.block();
  const Block tail = builder.module.add_block(head.function());
  move_tail(builder.cursor.next(), tail);
  builder.cursor = Cursor::after_block(head);
  return tail;
}

void join_blocks(Block block, Block successor) {
  successor.for_each_phi([](Phi phi) { phi.replace_with(phi.value(0)); });
  const Instruction merge = block.merge_instruction();
  block.terminator().erase();
  while (const Instruction moved = successor.first()) append_to(block, moved);
  if (merge) move_to(merge, Cursor::before(block.terminator()));
  successor.replace_with(block);
}

Diamond insert_diamond(Builder& builder, Value condition) {
  Module& module = builder.module;
  const Block merge = split_block(builder);
  const Diamond diamond{module.add_block(merge.function()), module.add_block(merge.function()), merge};
  builder.selection_merge(merge);
  builder.branch_if(condition, diamond.if_true, diamond.if_false);
  for (const Block arm : {diamond.if_true, diamond.if_false}) {
    builder.cursor = Cursor::after_block(arm);
    builder.branch(merge);
  }
  builder.cursor = Cursor::before_block(merge);
  return diamond;
}

Loop insert_loop(Builder& builder) {
  const Block merge = split_block(builder);
  const auto add = [&] { return builder.module.add_block(merge.function()); };
  const Loop loop{builder.cursor.block(), add(), add(), add(), merge};
  builder.branch(loop.header);
  builder.cursor = Cursor::after_block(loop.header);
  builder.loop_merge(merge, loop.latch);
  builder.branch(loop.body);
  builder.cursor = Cursor::after_block(loop.latch);
  builder.branch(loop.header);
  builder.cursor = Cursor::before_block(merge);
  return loop;
}

void erase_block(Block block) {
  for (const Instruction instruction : block.instructions()) instruction.erase();
  block.erase();
}

}  // namespace hone::ir
