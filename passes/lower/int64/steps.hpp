// The steps of lowering, in the order in which they run. All but lower_operations() serve full lowering alone.
#pragma once

#include <functional>

#include "hone/core.hpp"
#include "passes/lower/int64/classes.hpp"
#include "passes/lower/int64/pair.hpp"

namespace hone::passes::int64 {

// Throws for atomics, images and the like.
void refuse_unlowerable(ir::Module& module);

// Splits 64-bit specialization constants, and computes in functions what is derived from them.
void lower_spec_constants(WordBuilder& builder, Result& result);

// Has debugPrintfEXT print words in place of 64-bit integers.
void lower_printing(WordBuilder& builder, Result& result);

// Turns OpCopyMemory into a load and a store where the two sides' types are about to differ.
void expand_vector_copies(ir::Module& module);

// Each invocation may pick its own component of a push constant vector, but not its own element of the array that the
// vector is about to become.
void load_push_constant_vectors_whole(ir::Module& module);

// Gives uniform blocks and stage interfaces that hold 64-bit vectors a type made of uvec4.
void repack_vectors(WordBuilder& builder, Result& result);

// With all classes, leaves 64-bit values only in instructions that move them, and in bitcasts to and from uvec2.
bool lower_operations(WordBuilder& builder, Classes classes);

// Makes each 64-bit integer a uvec2, and each vector of them an array of uvec2.
void lower_types(WordBuilder& builder);

// What the steps share.

// Whether a value of this type has 64-bit integers in it. Pointers are not followed.
class WideContents {
 public:
  explicit WideContents(const ir::Module& module) : known_(module) {}
  bool has_integer(Type type) { return contents(type) & integer; }
  bool has_vector(Type type) { return contents(type) & vector; }

 private:
  enum : std::uint8_t { seen = 1, integer = 2, vector = 4 };
  std::uint8_t contents(Type type);

  ir::IdMap<std::uint8_t> known_;
};

struct TypeUse {
  Instruction user;
  Type type;
};
// The most telling instruction whose types lead to one for which `matches` holds.
std::optional<TypeUse> find_type_use(ir::Module& module, const std::function<bool(Type)>& matches);

[[noreturn]] void refuse(Instruction instruction, const std::string& reason);
void add_note(Result& result, std::string message);

// Whether the invocations of this stage write the same outputs, which are arrays over vertices or primitives.
inline bool shares_outputs(spv::ExecutionModel stage) {
  using enum spv::ExecutionModel;
  return stage == TessellationControl || stage == MeshEXT || stage == MeshNV;
}

// Replaces a variable's initializer by a store at the start of its function, or of each entry point.
void move_initializer_to_code(ir::Variable variable);

}  // namespace hone::passes::int64
