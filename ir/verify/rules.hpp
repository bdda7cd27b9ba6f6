// The rules of docs/ir.md's "What a pass must not do" that show in one instruction.
#pragma once

#include <bitset>
#include <vector>

#include "ir/module.hpp"

namespace hone::ir {

enum class Rule : std::uint8_t {
  types_fit,
  only_plain_data_is_chosen,
  only_plain_data_is_constant,
  storage_only_types_are_not_computed,
  version_has_the_form,
  capability_is_declared,
  physical_chain_stays_in_sight,
  rounded_conversion_is_only_stored,
  fast_math_is_on_floats,
  selection_has_a_merge,
  continue_construct_goes_on,
  image_stays_in_its_block,  // which passes may break until legalize has run
  count,
};
using Rules = std::bitset<static_cast<std::size_t>(Rule::count)>;

// What it means to break it.
const char* describe_breach(Rule rule);

class RuleChecker {
 public:
  explicit RuleChecker(Module& module);
  // For an instruction in a block.
  [[nodiscard]] Rules broken_by(Instruction instruction) const;

 private:
  [[nodiscard]] bool has(Capability capability) const;
  [[nodiscard]] bool has_capabilities_for(Instruction instruction) const;

  std::vector<Capability> capabilities_;  // with those that they imply
};

}  // namespace hone::ir
