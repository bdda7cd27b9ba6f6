#pragma once

#include "ir/analysis/uniformity.hpp"

namespace hone::passes {

// Limits the registers that values hold because they were moved up to before a branch.
class RegisterBudget {
 public:
  RegisterBudget(ir::Function function, std::uint32_t limit) : function_(function), limit_(limit) {}

  // Gives whether there is room for a value from the end of `first` to `last`, and takes that room if so.
  bool take(ir::Value value, ir::Block first, ir::Block last);
  // Made when first needed, since most functions have nothing to move.
  const ir::Uniformity& uniformity();

 private:
  struct Hold {
    ir::Value value;
    std::uint32_t registers = 0;
    std::uint32_t first = 0;
    std::uint32_t last = 0;
  };

  ir::Function function_;
  std::uint32_t limit_;
  std::optional<ir::Uniformity> uniformity_;
  ir::IdMap<std::uint32_t> uses_;
  std::vector<std::uint32_t> ends_;  // for each block, how many instructions there are up to its end
  std::vector<Hold> holds_;
};

}  // namespace hone::passes
