#include "ir/control_flow.hpp"

#include <unordered_set>
#include <utility>

#include "ir/memory.hpp"

namespace hone::ir {
namespace {

// Keeps the entries of a phi whose predecessor passes keep(Block). Gives whether any went.
template <class Keep>
bool filter_incoming(Value phi, Keep keep) {
  std::uint32_t kept = 0;
  for (std::uint32_t i = 0; i + 1 < phi.operand_count(); i += 2) {
    if (!keep(Block(phi.operand(i + 1)))) continue;
    phi.set_literal(kept++, phi.literal(i));
    phi.set_literal(kept++, phi.literal(i + 1));
  }
  return std::exchange(phi.record().count, kept) != kept;
}

void move_tail(Instruction first, Block to) {
  const Block from = first.block();
  for (Instruction next = first; next;) {
    const Instruction moved = std::exchange(next, next.next());
    // That one belongs in the entry block.
    if (!moved.is(Op::DebugFunctionDefinition)) move_to(moved, Cursor::after_block(to));
  }
  to.for_each_successor([&](Block successor) { rename_incoming(successor, from, to); });
}

bool fits_a_variable(Value value) {
  // A driver follows a physical pointer's chain to the member, for its matrix layout and whether it is coherent.
  const bool is_derived_pointer = takes_indices(value.op()) || (value.is(Op::CopyObject) && value.type().is_pointer());
  return value.type().suits_a_local() && !is_derived_pointer && !is_only_for_its_store(value);
}

// An index that is uniform in a loop is not once invocations have left it apart, and descriptors and push constants
// mind. An image or sampler is indexed where it is used in any case.
bool can_load_again(Value pointer) {
  if (!is_read_only(pointer)) return false;
  const Deref path(pointer);
  return pointer.type().storage_class() == StorageClass::UniformConstant ||
         (path.root().is_variable() && std::ranges::none_of(path.steps(), [](const DerefStep& step) {
            return static_cast<bool>(step.index.block());
          }));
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

// Leaves a block that never runs with nothing but the edges that the rules of structure need.
bool empty_dead_block(Block block, bool keep_edges, Block loop_to_continue) {
  Module& module = block.module();
  const Instruction exit = block.terminator();
  const Instruction end = keep_edges ? Cursor::before_exit(block).next() : exit;
  bool changed = block.first() != end;
  while (block.first() != end) block.first().erase();
  if (keep_edges) {
    if (!exit.is(Op::Branch) && exit.operand_count() && !exit.operand(0).is(Op::Undef)) {
      // The erased definition keeps its type.
      exit.set_operand(0, module.undef(exit.operand(0).type()));
      changed = true;
    }
  } else if (!loop_to_continue) {
    changed |= !exit.is(Op::Unreachable);
    exit.rewrite(Op::Unreachable, {});
  } else if (!exit.is(Op::Branch) || exit.operand(0) != loop_to_continue) {
    exit.rewrite(Op::Branch, std::array{loop_to_continue.id()});
    changed = true;
  }
  return changed;
}

}  // namespace

Value incoming(Value phi, Block predecessor) {
  for (std::uint32_t i = 0; i < phi.operand_count(); i += 2)
    if (phi.operand(i + 1) == predecessor) return phi.operand(i);
  return phi.module()[0];
}

void add_undefined_incoming(Block block, Block predecessor) {
  block.for_each_phi([&](Value phi) { phi.add_phi_entry(block.module().undef(phi.type()), predecessor); });
}

void remove_incoming(Block block, Block predecessor) {
  block.for_each_phi([&](Value phi) { filter_incoming(phi, [&](Block from) { return from != predecessor; }); });
}

void rename_incoming(Block block, Block from, Block to) {
  block.for_each_phi([&](Value phi) {
    for (std::uint32_t i = 1; i < phi.operand_count(); i += 2)
      if (phi.operand(i) == from) phi.set_operand(i, to);
  });
}

Block taken_target(Instruction exit, Value selector) {
  const auto bits = selector.bits();
  if (!bits) return {};
  if (exit.is(Op::BranchConditional)) return Block(exit.operand(*bits ? 1 : 2));
  for (std::uint32_t i = 2; i < exit.operand_count(); i += 2)
    if (exit.operand(i).bits() == bits) return Block(exit.operand(i + 1));
  return Block(exit.operand(1));
}

void retarget(Block block, Block from, Block to) {
  block.terminator().map_operands([&](Instruction operand) -> Instruction { return operand == from ? to : operand; });
}

void fold_branch(Block block, Block target) {
  block.for_each_successor([&](Block successor) {
    if (successor != target) remove_incoming(successor, block);
  });
  if (block.merge_instruction().is(Op::SelectionMerge)) block.merge_instruction().erase();
  block.terminator().rewrite(Op::Branch, std::array{target.id()});
}

Block split_loop_header(Block header) {
  Module& module = header.module();
  const Instruction merge = header.merge_instruction();
  const Block rest = module.add_block(header.function());
  module.unlink(merge.id());
  move_tail(Cursor::after_phis(header).next(), rest);
  Builder builder(module, Cursor::after_block(header));
  builder.insert(merge);
  builder.branch(rest);

  const Instruction exit = rest.terminator();
  if (merge.operand(1) == header) {
    // A loop that is its own continue target gets a separate one, so that the rest may grow into a body.
    const Block old_latch = find_back_edge(header);
    const Block latch = module.add_block(header.function());
    move_tail(old_latch.terminator(), latch);
    Builder(module, Cursor::after_block(old_latch)).branch(latch);
    merge.set_operand(1, latch);
  }
  if (exit.block() == rest && exit.is(Op::BranchConditional)) {
    const auto leaves = [&](Instruction target) { return target == merge.operand(0) || target == merge.operand(1); };
    if (!leaves(exit.operand(1)) && !leaves(exit.operand(2)) && exit.operand(1) != exit.operand(2)) {
      // Only a loop's header may branch two ways inside it without a merge of its own.
      const Block unused_merge = module.add_block(header.function());
      Builder(module, Cursor::after_block(unused_merge)).emit(Op::Unreachable, {}, {});
      Builder(exit).selection_merge(unused_merge);
    }
  }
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
  successor.for_each_phi([&](Value phi) {
    phi.replace_with(Builder(block.module(), Cursor::before_exit(block)).keep_non_uniform(phi, phi.operand(0)));
  });
  const Instruction merge = block.merge_instruction();
  block.terminator().erase();
  while (const Instruction moved = successor.first()) move_to(moved, Cursor::after_block(block));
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

void RegionCloner::clone(std::span<const Block> blocks, Function target) {
  copied_.clear();
  for (const Block block : blocks) {
    const Block block_copy = module_.add_block(target);
    map(block, block_copy);
    for (const Instruction instruction : block.instructions()) {
      if (copies_.get(instruction).generation == generation_) continue;
      const Instruction copy = module_.clone(instruction);
      module_.link(copy.id(), block_copy.id());
      map(instruction, copy);
      copied_.push_back(copy);
    }
  }
  for (const Instruction copy : copied_) copy.map_operands([&](Instruction operand) { return (*this)[operand]; });
}

Instruction RegionCloner::clone(Instruction original, Builder& builder) {
  const Instruction copy = builder.insert(module_.clone(original));
  copy.map_operands([&](Instruction operand) { return (*this)[operand]; });
  map(original, copy);
  return copy;
}

void erase_block(Block block) {
  for (const Instruction instruction : block.instructions()) instruction.erase();
  block.erase();
}

bool remove_unreachable_blocks(Function function) {
  invalidate(function);
  const BlockOrder& order = block_order(function);
  bool all_reachable = true;
  for (const Block block : function.blocks()) all_reachable &= order.contains(block) && order.is_reachable(block);
  if (all_reachable) return false;

  // In a continue construct that runs, every path must lead on to the back edge, even one that is never taken.
  const Nesting& nest = nesting(function);
  bool changed = false;
  std::vector<std::uint8_t> needed(order.size());
  std::vector<Block> new_latches;
  for (const Block block : order.blocks()) {
    const bool reachable = order.is_reachable(block);
    if (!reachable && !needed[block.index()]) continue;
    if (!reachable) {
      const bool continues = nest.continues_outer_loop(block);
      const bool keep_edges = !continues && nest.in_outer_continue(block);
      changed |= empty_dead_block(block, keep_edges, continues ? nest.loop(block) : Block());
      if (continues) new_latches.push_back(block);
    }
    needed[block.index()] = true;
    const auto need = [&](Instruction named) {
      const std::uint32_t index = Block(named).index();
      // It would stay with its code, although dead.
      if (!std::exchange(needed[index], true) && index < block.index())
        throw InvalidModule("control flow is not structured");
    };
    block.for_each_successor(need);
    if (const Instruction merge = block.merge_instruction()) merge.for_each_operand(need);
  }
  // Erasing a block that was not in the order leaves the analyses as they are.
  bool is_order_stale = changed;
  for (const Block block : function.blocks()) {
    if (order.contains(block) && needed[block.index()]) continue;
    is_order_stale |= order.contains(block);
    erase_block(block);
    changed = true;
  }
  if (!changed) return false;

  for (const Block block : function.blocks()) {
    block.for_each_phi([&](Value phi) {
      filter_incoming(phi, [&](Block from) { return !from.is_erased() && !from.terminator().is(Op::Unreachable); });
      for (std::uint32_t i = 0; i < phi.operand_count(); i += 2)
        if (phi.operand(i).is_erased()) phi.set_operand(i, function.module().undef(phi.type()));
    });
  }
  for (const Block latch : new_latches) {
    const Block header(latch.terminator().operand(0));
    if (header.first().is(Op::Phi) && !incoming(header.first(), latch)) add_undefined_incoming(header, latch);
    remove_incoming(header.merge(), latch);
  }
  if (is_order_stale) invalidate(function);
  return true;
}

bool ValueSpiller::can_spill(Value definition, unsigned depth) {
  if (!definition.block() || definition.is_variable() || fits_a_variable(definition)) return true;
  const bool repeatable = is_convergent(definition.op()) ? false
                          : definition.is(Op::Load)      ? can_load_again(definition.operand(0))
                                                         : is_pure(definition.op());
  bool result = repeatable && depth < 8;
  if (result) definition.for_each_operand([&](Value operand) { result &= can_spill(operand, depth + 1); });
  return result;
}

Value ValueSpiller::reload(Builder& builder, Value definition) {
  if (!definition.block() || definition.is_variable()) return definition;
  Module& module = builder.module;
  if (!fits_a_variable(definition)) {
    const Value copy = module.clone(definition);
    copy.map_operands([&](Value operand) { return reload(builder, operand); });
    return builder.insert(copy);
  }
  if (!variables_[definition.id()]) {
    Builder saver(module, definition.is(Op::Phi) ? Cursor::after_phis(definition.block()) : Cursor::after(definition));
    const Value variable = saver.local_variable(definition.type());
    variable.set_flags(variable.flags() | (definition.flags() & flag::relaxed_precision));
    saver.store(variable, definition);
    variables_[definition.id()] = variable.id();
  }
  const Value loaded = builder.load(module[variables_[definition.id()]]);
  loaded.set_flags(definition.flags() & (flag::non_uniform | flag::relaxed_precision));
  return loaded;
}

void ValueSpiller::spill(Instruction user, std::uint32_t index) {
  if (is_debug(user.op())) return user.erase();
  const Value definition = user.operand(index);
  if (!can_spill(definition)) throw UnsupportedModule("a pointer or image must cross control flow that Hone changed");
  Builder builder(user);
  if (user.is(Op::Phi)) builder.cursor = Cursor::before_exit(Block(user.operand(index + 1)));
  if (is_terminator(user.op())) builder.cursor = Cursor::before_exit(user.block());
  user.set_operand(index, reload(builder, definition));
}

void repair_dominance(Function function) {
  ValueSpiller spiller;
  const BlockOrder& order = block_order(function);
  const Dominance& tree = dominance(function);
  for (const Block block : tree.preorder()) {
    for (const Instruction user : block.instructions()) {
      for (std::uint32_t i = 0; i < user.operand_count(); ++i) {
        if (user.is_literal(i)) continue;
        const Value definition = user.operand(i);
        if (!definition.block() || definition.is(Op::Label)) continue;
        const Block place = user.is(Op::Phi) ? Block(user.operand(i + 1)) : block;
        if (order.is_reachable(place) && !tree.dominates(definition.block(), place)) spiller.spill(user, i);
      }
    }
  }
}

}  // namespace hone::ir
