// The edits to control flow that passes share. All but the queries leave the function's analyses stale.
#pragma once

#include <unordered_map>

#include "ir/analysis/structure.hpp"
#include "ir/builder.hpp"

namespace hone::ir {

// The value that a phi takes from `predecessor`; null if it has no such entry.
Value incoming(Value phi, Block predecessor);
// These act on all of a block's phis.
void add_undefined_incoming(Block block, Block predecessor);
void remove_incoming(Block block, Block predecessor);
void rename_incoming(Block block, Block from, Block to);

// Where a conditional branch or a switch goes if it tests `selector`; null unless that is a constant.
Block taken_target(Instruction exit, Value selector);

// Points the terminator's edges to `from` at `to`. Phis are the caller's business.
void retarget(Block block, Block from, Block to);
// Replaces the terminator by a branch, and drops the phi entries of the edges that go. A selection's merge
// instruction goes too; a loop's stays.
void fold_branch(Block block, Block target);

// Leaves a loop header with its phis, its merge instruction and a branch to a new block that has the rest.
Block split_loop_header(Block header);

// Moves the instructions after the cursor to a new block, which is returned. The builder is left at the end of the
// first half, which has no terminator. In a loop header, the first half is a new block after the header.
Block split_block(Builder& builder);

// Appends `successor` to `block`, its only predecessor.
void join_blocks(Block block, Block successor);

struct Diamond {
  Block if_true;
  Block if_false;
  Block merge;
};
// Inserts an if with two empty arms at the cursor, which ends up in the merge block.
Diamond insert_diamond(Builder& builder, Value condition);

struct Loop {
  Block entry;  // the header's predecessor outside the loop
  Block header;
  Block body;
  Block latch;
  Block merge;
};
// Inserts header -> body -> latch -> header at the cursor, which ends up in the merge block. The body has no
// terminator yet: end it with a branch on some condition to the latch or the merge.
Loop insert_loop(Builder& builder);

// Copies blocks into a function. Operands that are mapped, by the caller or by being copied, follow the mapping.
class RegionCloner {
 public:
  explicit RegionCloner(Module& module) : module_(module), copies_(module) {}

  // Forgets the mapping.
  void reset() { ++generation_; }
  void map(Instruction original, Instruction copy) { copies_[original] = {copy.id(), generation_}; }
  // The original itself if it is not mapped.
  Instruction operator[](Instruction original) const {
    const Entry entry = copies_.get(original);
    return entry.generation == generation_ ? module_[entry.copy] : original;
  }
  // Instructions that are mapped already are not copied.
  void clone(std::span<const Block> blocks, Function target);
  // One instruction, whose operands have been copied before it.
  Instruction clone(Instruction original, Builder& builder);

 private:
  struct Entry {
    Id copy = 0;
    std::uint32_t generation = 0;
  };
  Module& module_;
  IdMap<Entry> copies_;
  std::uint32_t generation_ = 1;
  std::vector<Instruction> copied_;
};

void erase_block(Block block);
// Erases the blocks that cannot run, and empties those that a header still names. Gives whether it changed anything.
bool remove_unreachable_blocks(Function function);

// Makes `definition` reach operand `index` of `user` although it no longer dominates it: through a variable, which
// lower_vars_to_ssa turns back into phis, or by computing it again if no variable can hold it.
class ValueSpiller {
 public:
  // Whether spill() can deal with this value.
  static bool can_spill(Value definition, unsigned depth = 0);
  void spill(Instruction user, std::uint32_t index);

 private:
  Value reload(Builder& builder, Value definition);

  std::unordered_map<Id, Id> variables_;  // few, so a table as large as the module would cost more
};

// Spills every value whose uses it does not dominate, after edges were added.
void repair_dominance(Function function);

}  // namespace hone::ir
