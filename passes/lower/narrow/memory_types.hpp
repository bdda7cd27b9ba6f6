// The types that memory gets. No byte of a buffer moves.
//
// Where a narrow type must leave a buffer, the members that are made only of narrow scalars become runs of words.
// Other members stay as they are, with their atomics, matrices and decorations.
//
//   struct { float x; uint8_t a, b; uint16_t c[3]; }    =>    struct { float x; uint a[2]; }
//
// Where a lowered type may stay in a buffer, it becomes an integer type of its width that is only loaded and stored.
// In a stage interface it becomes its 32-bit kin, which takes the same Locations and Components.
#pragma once

#include <map>

#include "passes/lower/narrow/layouts.hpp"

namespace hone::passes::narrow {

// A kind of memory, as far as that decides its types.
struct Form {
  enum Kind : std::uint8_t {
    untouched,  // of no particular layout: each narrow value takes a word, as rewriting the types has it
    buffer,
    std140,  // a buffer whose arrays need a stride of 16, and so hold uvec4
    shared,  // with a layout that Hone chooses
    interface,
  };
  Kind kind = untouched;
  StorageClass storage = StorageClass::Function;

  auto operator<=>(const Form&) const = default;
};

// How a run of words is declared; or that it is reached through a variable pointer to its first word.
enum class Run : std::uint8_t { none, members, words, quads, variable };

// Where a member of the original struct is in the new one.
struct Member {
  Word index = 0;
  Run run = Run::none;
  Word run_start = 0;  // in the struct, in bytes
  Word offset = 0;     // in the run
  MatrixLayout matrix;
};

class MemoryTypes {
 public:
  MemoryTypes(ir::Module& module, const Targets& targets);

  // Of memory of this class that starts with a value of this type, which may be null.
  [[nodiscard]] Form form_of(StorageClass storage, Type pointee) const;
  // Whether all of it is one run of words.
  bool is_packed(Type type, Form form) { return entry(type, form).is_packed; }
  // That of its largest scalar, up to a word.
  Word alignment(Type type, Form form) { return entry(type, form).alignment; }
  Type stored(Type type, Form form);
  Member member(Type type, Word index, Form form);
  // The same in a struct that lies in a run, with the offset from the struct's start.
  Member packed_member(Type type, Word index, Form form);
  // Bytes from one element, column or component to the next.
  Word stride(Type type, Form form, MatrixLayout matrix);
  // Whether a block may end in the middle of a word, which is then accessed whole.
  bool ends_within_word(Type block, Form form);

  // What an untyped pointer is taken to point at, to reach the words from there on.
  Type words_at_untyped_pointer(Form form);
  // A block of words, with these decorations, for access through a buffer address.
  Type words_at_address(bool is_coherent, bool is_volatile);
  // What a pointer type is to point at.
  Type pointee(Type pointer);
  // Once the lowered types are gone, the ones that are only stored take their place.
  void adopt_stored_scalars();

 private:
  // bytes + (count - 1) * stride, if `count` is a specialization constant.
  struct Extent {
    std::uint64_t bytes = 0;
    Value count;
    Word stride = 0;
    bool is_unbounded = false;
  };
  struct Entry {
    bool is_all_narrow = false;
    bool has_removed = false;  // a scalar that must leave this memory
    bool is_packed = false;
    Word alignment = 4;
    Type stored;
    std::vector<MemberLayout> layouts;
    std::vector<Member> members;
    Extent extent;  // of a struct
  };

  Entry& entry(Type type, Form form);
  void lay_out_members(Type type, Form form, Entry& result);
  Extent extent(Type type, Form form, MatrixLayout matrix);
  Type stored_scalar(Type scalar, Form form);
  Type only_stored(Type scalar);
  Type stored_struct(Type type, Form form);
  void add_run(Type type, Form form, std::span<const Word> group, Extent size, std::vector<NewMember>& members);
  Type run_type(Extent size, Form form, Word unit);

  ir::Module& module_;
  const Targets& targets_;
  Form::Kind workgroup_kind_ = Form::untouched;
  std::map<std::pair<ir::Id, Form>, Entry> entries_;
  std::vector<std::pair<Type, Type>> only_stored_;
  std::array<Type, 4> address_blocks_;
};

}  // namespace hone::passes::narrow
