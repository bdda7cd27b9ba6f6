#include "ir/region_cloner.hpp"

namespace hone::ir {

void RegionCloner::clone(std::span<const Block> blocks, Function target) {
  copied_.clear();
  for (const Block block : blocks) {
    const Block block_copy = module_.add_block(target);
    map(block, block_copy);
    for (const Instruction instruction : block.instructions()) {
      if (copies_.get(instruction).generation == generation_) continue;
      const Instruction copy = module_.clone(instruction);
      module_.link(copy, block_copy);
      map(instruction, copy);
      copied_.push_back(copy);
    }
  }
  for (const Instruction copy : copied_) copy.map_operands([&](Instruction operand) { return (*this)[operand]; });
}

Instruction RegionCloner::clone(Instruction original, Builder& builder) {
  const Instruction copy = builder.insert(module_.clone(original));
  copy.map_operands([&](Instruction operand) { return (*this)[operand]; });
  map(original, copy);
  return copy;
}

}  // namespace hone::ir
