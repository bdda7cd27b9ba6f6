// Questions about the edges that leave a construct early, and a way to be rid of some.
#pragma once

#include "ir/analysis/structure.hpp"

namespace hone::passes {

// Every edge to the merge comes from the header or ends an arm, so none needs the merge to be declared.
bool merge_is_reached_plainly(ir::Block header, const ir::BlockOrder& order, const ir::Nesting& nest);
// No edge to `target`, a loop's merge or continue target, comes from inside a nested switch.
bool breaks_suit_a_switch(ir::Block loop, ir::Block target, const ir::BlockOrder& order, const ir::Nesting& nest);
// The continue target is reached other than from the end of the body.
bool has_early_continue(ir::Block loop, const ir::BlockOrder& order, const ir::Nesting& nest);

// In a switch with one case, turns `if (c) { a; break; } b;` into `if (c) a; else b;`, where that leaves no break.
bool nest_early_exits(ir::Function function);

}  // namespace hone::passes
