// Questions about the edges that leave a construct early.
#pragma once

#include "ir/analysis/structure.hpp"

namespace hone::ir {

// With a branch, and as no header.
inline bool ends_plainly(Block block) { return block.terminator().is(Op::Branch) && !block.merge_instruction(); }

// Every edge to the merge comes from the header or ends an arm, so none needs the merge to be declared.
bool merge_is_reached_plainly(Block header, const BlockOrder& order, const Nesting& nest);
// Whether a block that ends in a conditional branch or a switch may keep just one of its edges. A selection then loses
// its merge instruction, unless it is a switch.
bool can_drop_other_edges(Block block, const BlockOrder& order, const Nesting& nest);
// No edge to `target`, a loop's merge or continue target, comes from inside a nested switch.
bool breaks_suit_a_switch(Block loop, Block target, const BlockOrder& order, const Nesting& nest);
// The continue target is reached other than from the end of the body.
bool has_early_continue(Block loop, const BlockOrder& order, const Nesting& nest);

}  // namespace hone::ir
