#pragma once

#include "ir/builder.hpp"

namespace hone::ir {

// Copies code within a module. Operands that are mapped, by the caller or by being copied, follow the mapping.
class RegionCloner {
 public:
  explicit RegionCloner(Module& module) : module_(module), copies_(module) {}

  // Forgets the mapping.
  void reset() { ++generation_; }
  void map(Instruction original, Instruction copy) { copies_[original] = {copy.id(), generation_}; }
  // Has the copies use `value` for a parameter or a phi. Whatever that takes is built at the builder's cursor.
  void bind(Value original, Value value, Builder& builder) { map(original, builder.stand_in_for(original, value)); }
  // The original itself if it is not mapped.
  Instruction operator[](Instruction original) const {
    const Entry entry = copies_.get(original);
    return entry.generation == generation_ ? module_[entry.copy] : original;
  }
  // Instructions that are mapped already are not copied.
  void clone(std::span<const Block> blocks, Function target);
  // One instruction, whose operands have been copied before it.
  Instruction clone(Instruction original, Builder& builder);

 private:
  struct Entry {
    Id copy = 0;
    std::uint32_t generation = 0;
  };
  Module& module_;
  IdMap<Entry> copies_;
  std::uint32_t generation_ = 1;
  std::vector<Instruction> copied_;
};

}  // namespace hone::ir
