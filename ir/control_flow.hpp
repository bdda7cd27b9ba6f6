// The edits to control flow that passes share. Each leaves the function's analyses stale.
#pragma once

#include "ir/analysis/structure.hpp"
#include "ir/builder.hpp"

namespace hone::ir {

// These act on all of a block's phis.
void add_undefined_incoming(Block block, Block predecessor);
void remove_incoming(Block block, Block predecessor);
void rename_incoming(Block block, Block from, Block to);

// Points the terminator's edges to `from` at `to`. Phis are the caller's business.
void retarget(Block block, Block from, Block to);
// Replaces the terminator by a branch, and drops the phi entries of the edges that go. A selection's merge
// instruction goes too; a loop's stays.
void fold_branch(Block block, Block target);

// Leaves a loop header with its phis, its merge instruction and a branch to a new block that has the rest:
//
//   header: phis; code; LoopMerge; exit   =>   header: phis; LoopMerge; Branch rest
//                                              rest:   code; exit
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

void erase_block(Block block);

}  // namespace hone::ir
