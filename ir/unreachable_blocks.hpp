#pragma once

#include "ir/module.hpp"

namespace hone::ir {

// Erases the blocks that cannot run, and empties those that a header still names. Gives whether it changed anything.
//
//   header: LoopMerge end latch; Branch body        header: LoopMerge end latch; Branch body
//   body:   Return                                  body:   Return
//   latch:  code; BranchConditional c header end => latch:  Branch header
//   end:    code; Branch more                       end:    Unreachable
//   more:   code; Return
bool remove_unreachable_blocks(Function function);

}  // namespace hone::ir
