// Reads and writes memory whose 64-bit vectors were packed (packed_types.hpp) as if they had not been.
//
//   struct { u64vec3 v; }  block.v.z      =>    struct { uvec4 v; uvec2 v_z; }  block.v_z
#pragma once

#include "passes/lower/int64/packed_types.hpp"

namespace hone::passes::int64 {

// What a pointer of the original module points at, and the way there through the packed types.
struct Place {
  struct Path {
    Value root;
    Values indices;
  };
  // How to index, where the paths start from an untyped pointer.
  struct Untyped {
    Type base;  // a packed type
    Type pointer;
  };

  const PackedTypes* types = nullptr;
  Type type;                   // as in the original module
  std::array<Path, 2> halves;  // the same until they have parted
  bool has_parted = false;
  std::optional<Untyped> untyped;
  Value component;  // of `type`, which is then a vector
  ir::Flags flags = 0;

  // Once it is at a vector of two halves, their paths must part.
  [[nodiscard]] Place settled() const;
  // As an access chain with this index would.
  [[nodiscard]] Place step(Value index) const;

 private:
  void append(Value first, Value second);
};

// Builds what takes the place of one instruction, before it.
class PlaceBuilder {
 public:
  PlaceBuilder(WordBuilder& builder, PackedTypes& types, Instruction user);

  // To one half, or to one `word` in it.
  Value pointer_to(const Place& place, Word half = 0, Value word = {});
  Value load(const Place& place);
  void store(const Place& place, Value value);

 private:
  [[nodiscard]] Word length_of(Type aggregate) const;
  Value load_half(const Place& place, Word half);
  void write(Value pointer, Value value) { builder_.store(pointer, value, memory_); }
  void store_component(const Place& place, Pair value);

  WordBuilder& builder_;
  PackedTypes& types_;
  Instruction user_;
  ir::MemoryOperands memory_;
};

// The part of repack_vectors() that goes through untyped pointers.
void repack_untyped_accesses(WordBuilder& builder, PackedTypes& types);

}  // namespace hone::passes::int64
