// What memory is known to hold, during one walk of the dominator tree in preorder.
//
// Nothing is copied or undone at branches. Each fact has a time and each write is logged with one; a fact from a
// dominating block stands unless a later write in the log may alias it. The walk has seen every block on the way from
// the fact, and a loop's writes are logged at its header, so this errs only by counting writes in other arms.
#pragma once

#include <vector>

#include "ir/analysis/structure.hpp"

namespace hone::passes {

class KnownMemory {
 public:
  explicit KnownMemory(ir::Module& module) : facts_(module), last_write_to_(module) {}

  void forget_everything() { everything_changed_ = ++now_; }
  // For any instruction that may write.
  void note_write(ir::Instruction instruction);
  // Something else may have written here.
  void note_change(ir::Value pointer);
  void remember(ir::Value pointer, ir::Value content, ir::Block block) {
    facts_[pointer] = {content.id(), block.id(), ++now_};
  }
  // Null if it is not known.
  ir::Value content(ir::Value pointer, ir::Block block, const ir::Dominance& tree);

 private:
  struct Fact {
    ir::Id content = 0;
    ir::Id block = 0;
    std::uint32_t time = 0;
  };
  struct Write {
    ir::Value pointer;
    std::uint32_t time = 0;
    std::uint32_t previous = 0;
  };

  // The newest entry of the log of writes that can reach `pointer`; null where any write may.
  std::uint32_t* log_for(ir::Value pointer);

  ir::IdMap<Fact> facts_;
  ir::IdMap<std::uint32_t> last_write_to_;  // for variables that alias nothing else
  std::uint32_t last_buffer_write_ = 0;
  std::vector<Write> log_{1};
  std::uint32_t now_ = 0;
  std::uint32_t anything_changed_ = 0;
  std::uint32_t shared_changed_ = 0;   // all that other invocations see
  std::uint32_t globals_changed_ = 0;  // and Private memory
  std::uint32_t everything_changed_ = 0;
};

}  // namespace hone::passes
