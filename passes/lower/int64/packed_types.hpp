// Types for memory that counts in 16-byte slots: std140 uniform blocks, whose arrays cannot have a stride of 8, and
// stage interfaces, where each array element takes a Location.
//
// A 64-bit vector of two components becomes a uvec4. A longer one has two halves: a uvec4, and the rest in the next
// slot. Four components are an array of the halves. Three leave room that the next member or variable may use, so
// their halves are two members of the parent struct, two variables, or in an array the members of a new struct.
#pragma once

#include "passes/lower/int64/steps.hpp"

namespace hone::passes::int64 {

enum class Slots : std::uint8_t { uniform, interface, vertex_input };

class PackedTypes {
 public:
  PackedTypes(ir::Module& module, Wide kind) : wide(kind), module_(module), contents_(module, kind), packed_(module) {}

  bool needs_packing(Type type) { return contents_.has_vector(type); }
  Type packed(Type type, Slots slots);
  Type packed_vector(Word components, Slots slots);
  // The type of one half of a three-component vector, or an array of them.
  Type half_type(Type type, Word half);
  // Where a member of the original struct starts in the packed one.
  [[nodiscard]] Word member_index(Type original, Word member) const;

  const Wide wide;

 private:
  Type packed_struct(Type original, Slots slots);

  ir::Module& module_;
  WideContents contents_;
  ir::IdMap<std::array<Type, 3>> packed_;
};

// Gives `target` the annotations of `original`, as they apply to one half of a vector.
void copy_annotations_to_half(Instruction original, Instruction target, Word half);

}  // namespace hone::passes::int64
