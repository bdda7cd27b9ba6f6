#pragma once

#include "ir/module.hpp"

namespace hone::passes {

// Finds the work that is worth skipping with a branch. Drivers do better with the rest where it is: they share it
// between the copies of a loop that they unroll, and flatten the selections that stay short.
class SinkableWork {
 public:
  explicit SinkableWork(ir::Function function) : function_(function) {}

  // Whether the value, with what only it needs, is such work.
  bool is_costly(ir::Value value);

 private:
  [[nodiscard]] std::uint32_t cost_of(ir::Value value, int depth, bool minds_uses) const;

  ir::Function function_;
  ir::IdMap<std::uint32_t> uses_;
  bool has_counted_ = false;
};

}  // namespace hone::passes
