// The pointers that lead into runs of words. None is rebuilt: each is only tracked, as a Place, until a load or a store
// needs it. Where one is used as a value, it becomes an address in physical memory, and in a storage buffer two values:
// a variable pointer to the run's first word, and an offset.
#pragma once

#include "passes/lower/narrow/places.hpp"

namespace hone::passes::narrow {

class Pointers {
 public:
  // Splits the functions' parameters.
  Pointers(NarrowBuilder& builder, MemoryTypes& types, PlaceBuilder& places);

  // A chain into a uniform block has the form of its variable.
  Form form_of(Value pointer);
  bool changes(Type type, Form form) { return type && types_.stored(type, form) != type; }
  [[nodiscard]] bool is_tracked(Value pointer) const { return place_index_.get(pointer) != 0; }
  // Nothing if what it points at keeps its type.
  std::optional<Place> place_of(Value pointer);
  // The same for an instruction that gives the pointer a type.
  std::optional<Place> place_of(Value pointer, Type type);

  // For an access chain or a copy of a pointer to `place`.
  void follow(Value pointer, Place place);
  // For any other instruction that may take or give pointers, other than as what it accesses.
  bool pass(Instruction user);
  bool pass(ir::Use use);
  // Once all instructions were seen.
  void finish();

 private:
  bool leads_to_change(Value pointer);
  bool is_split(Value pointer);
  void track(Value pointer, const Place& place);
  void track_split(Value original, SplitPointer parts);
  SplitPointer split(Instruction user, Value pointer);
  void pass_arguments(ir::Call call);
  void compare(ir::Binary comparison);

  NarrowBuilder& builder_;
  MemoryTypes& types_;
  PlaceBuilder& places_;
  std::vector<Place> tracked_;
  ir::IdMap<std::uint32_t> place_index_;  // from 1
  ir::IdMap<Form> forms_;
  std::vector<Value> stale_;
  std::vector<ir::Phi> phis_;  // of pointers, whose entries may come later than they do
};

}  // namespace hone::passes::narrow
