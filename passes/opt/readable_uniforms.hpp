// Which loads of uniform blocks are safe where the shader does not run them. A block may be unbound, or bound to less
// than it declares, but not short of what the shader has already read there.
#pragma once

#include "ir/analysis/structure.hpp"

namespace hone::passes {

class ReadableUniforms {
 public:
  // The load has run by the end of `block`.
  void note(ir::Load load, ir::Block block);
  // Whether a load, or its access chain, may run at the end of `block`.
  [[nodiscard]] bool can_read(ir::Instruction instruction, ir::Block block, const ir::Dominance& tree) const;

 private:
  struct Reading {
    ir::Value variable;
    ir::Word offset = 0;  // of the member
    bool is_whole = false;
    ir::Block block;
  };
  static std::optional<Reading> describe(ir::Value pointer);

  std::vector<Reading> readings_;
};

}  // namespace hone::passes
