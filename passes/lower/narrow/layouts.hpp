// Questions about layouts, and the making of a struct with runs of words, for memory_types.hpp.
#pragma once

#include "passes/lower/narrow/targets.hpp"

namespace hone::passes::narrow {

struct MatrixLayout {
  Word stride = 0;
  bool is_row_major = false;
};

inline bool is_array(Type type) { return type.is(Op::TypeArray) || type.is(Op::TypeRuntimeArray); }
inline std::uint64_t round_up(std::uint64_t bytes, Word unit) { return (bytes + unit - 1) / unit * unit; }

// What a struct's decorations say of each member, read in one go.
struct MemberLayout {
  Word offset = 0;
  MatrixLayout matrix;
};
std::vector<MemberLayout> member_layouts(Type type);

// Whether the arrays, matrices and structs in a block are all laid out in steps of 16 bytes.
bool is_std140(Type block);

// Whether to pack the shared variables that have no layout. That costs atomics, so it is done only where a word for
// each narrow value might not fit the device, and it needs every pointer to them to stay in sight.
bool should_pack_shared_memory(ir::Module& module, const Targets& targets);

struct NewMember {
  Type type;
  ir::Words originals;             // the members that it stands for
  std::optional<Word> run_offset;  // set for a run of words
};
// A struct of these members, annotated after `original`.
Type struct_of(Type original, std::span<const NewMember> members);

}  // namespace hone::passes::narrow
