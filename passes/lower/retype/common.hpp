// What the lowerings of types share, besides rewrite_types.hpp and spec_constants.hpp.
#pragma once

#include <functional>
#include <string>

#include "hone/core.hpp"
#include "ir/builder.hpp"

namespace hone::passes::retype {

using ir::Instruction;
using ir::Literal;
using ir::Op;
using ir::Operands;
using ir::Type;
using ir::Value;
using ir::Values;
using ir::Word;

// `feature` is what is being lowered, such as "Int64".
[[noreturn]] void refuse(std::string_view feature, Instruction instruction, const std::string& reason);
void add_note(Result& result, std::string message);

// Whether a value of a type has certain scalars in it. Pointers are not followed.
class TypeContents {
 public:
  TypeContents(const ir::Module& module, std::function<bool(Type scalar)> counts)
      : counts_(std::move(counts)), known_(module) {}
  bool has_scalar(Type type) { return contents(type) & scalar; }
  bool has_vector(Type type) { return contents(type) & vector; }
  bool has_matrix(Type type) { return contents(type) & matrix; }

 private:
  enum : std::uint8_t { seen = 1, scalar = 2, vector = 4, matrix = 8 };
  std::uint8_t contents(Type type);

  std::function<bool(Type)> counts_;
  ir::IdMap<std::uint8_t> known_;
};

struct TypeUse {
  Instruction user;
  Type type;
};
// The most telling instruction whose types lead to one for which `matches` holds.
std::optional<TypeUse> find_type_use(ir::Module& module, const std::function<bool(Type)>& matches);

// The instruction's number if it belongs to this extended instruction set, else 0.
Word extended_number(Instruction instruction, std::string_view set);

// Whether the invocations of this stage write the same outputs, which are arrays over vertices or primitives.
inline bool shares_outputs(spv::ExecutionModel stage) {
  using enum spv::ExecutionModel;
  return stage == TessellationControl || stage == MeshEXT || stage == MeshNV;
}

// Replaces a variable's initializer by a store at the start of its function, or of each entry point.
void move_initializer_to_code(std::string_view feature, ir::Variable variable);

// Turns each OpCopyMemory of a type that `matches` into a load and a store.
void expand_copies(ir::Module& module, const std::function<bool(Type)>& matches);

// Takes RelaxedPrecision from the values, variables and members whose type, less pointer and arrays, `matches`.
void drop_relaxed_precision(ir::Module& module, const std::function<bool(Type)>& matches);

// The EXT extension for buffer addresses has no bitcast between a pointer and a uvec2. Adds the one that has, if
// needed.
void allow_address_bitcasts(ir::Module& module, Result& result);

// Expansions build every form of a value, whether or not the next instruction wants it. Erases the pure instructions
// from the id `first_new` on that nothing uses.
void erase_unused_since(ir::Module& module, ir::Id first_new);

}  // namespace hone::passes::retype
