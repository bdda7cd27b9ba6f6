// Carries values to uses that their definitions no longer dominate, after edges were added.
#pragma once

#include <unordered_map>

#include "ir/builder.hpp"

namespace hone::ir {

// A value goes through a variable, which lower_vars_to_ssa turns back into phis, or is computed again if no variable
// can hold it.
class ValueSpiller {
 public:
  // Whether spill() can deal with this value.
  static bool can_spill(Value definition, unsigned depth = 0);
  void spill(Use use);

 private:
  Value reload(Builder& builder, Value definition);

  std::unordered_map<Id, Id> variables_;  // few, so a table as large as the module would cost more
};

// Spills every value whose uses it does not dominate.
void repair_dominance(Function function);

}  // namespace hone::ir
