// Reads and writes memory that has its new type (memory_types.hpp) as if it had the old one.
#pragma once

#include "passes/lower/narrow/sites.hpp"

namespace hone::passes::narrow {

// What a pointer of the original module points at, and the way there.
struct Place {
  // In a run that is reached through a buffer address, which need not be that of a word.
  struct Address {
    Value origin;  // a pointer
    Word origin_alignment = 1;
    int64::Pair displacement;
    Word displacement_alignment = 4;
  };

  Type type;  // as in the original module
  Form form;
  MatrixLayout matrix;
  // Outside a run, only the root counts, and `indices` go on from it.
  Site site;
  Values indices;
  Word run_start = 0;              // from the root, in bytes
  std::optional<Address> address;  // in place of the site's root
  bool is_coherent = false;
  bool is_volatile = false;
  // Indices into `type` that apply once it is loaded. Its words are members, or an array that wants a uniform index.
  Values deferred;

  [[nodiscard]] bool is_in_run() const { return site.run != Run::none; }
};

// What a variable pointer into a run becomes.
struct SplitPointer {
  Value first_word;
  Value offset;  // in bytes
};

// Builds at the builder's cursor. Outside runs, pointers get their old types, which are rewritten later.
class PlaceBuilder {
 public:
  PlaceBuilder(NarrowBuilder& builder, MemoryTypes& types) : builder_(builder), types_(types), writer_(builder) {}

  // `user` is named in a refusal.
  void work_for(Instruction user);
  // With `is_untyped`, the pointer is only an address, whatever its own type says.
  Place place_at(Value pointer, Type type, Form form, bool is_untyped);
  // As an access chain with this index would.
  Place step(Place place, Value index);
  // As the first index of an OpPtrAccessChain would, in a run.
  Place step_over(Place place, Value index, Word stride);

  Value pointer_to(const Place& place);
  // For a run in physical memory.
  Value address_of(const Place& place, Type pointer);
  // For a run in a storage buffer.
  Type first_word_type(Form form) { return builder_.module.pointer_type(form.storage, builder_.uint, 4); }
  SplitPointer split_pointer(const Place& place);
  Place place_at(SplitPointer pointer, Type type, Form form);

  Value load(const Place& place, ir::MemoryOperands memory);
  // What goes to a run waits in writer().
  void store(const Place& place, Value value, ir::MemoryOperands memory);
  SiteWriter& writer() { return writer_; }

  // A scalar or vector that was loaded in its stored type, as one of `type`.
  Value from_stored(Value value, Type type);

 private:
  Value to_stored(Value value, Type type);
  [[nodiscard]] Word length_of(Type aggregate) const;
  void use_untyped_words(Place& place);
  Expr offset_in_run(const Site& site);
  Place::Address address_of_run(Place& place);
  Site resolve(const Place& place, ir::MemoryOperands& memory);
  Value read(SiteReader& reader, const Place& place);
  void write(const Place& place, Value value);
  Value choose_part(Value whole, Value index);
  ir::MemoryOperands for_part(ir::MemoryOperands memory, const Place& whole, Word index);

  NarrowBuilder& builder_;
  MemoryTypes& types_;
  SiteWriter writer_;
  Instruction user_;
  ir::IdMap<ir::Block> aligned_from_;  // where an access has shown that a pointer is a word's
};

}  // namespace hone::passes::narrow
