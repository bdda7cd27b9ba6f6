// The steps of legalize_hlsl, which says how they fit together. All may throw ir::CompileError.
#pragma once

#include <map>

#include "ir/builder.hpp"

namespace hone::passes::hlsl {

// A handle names a resource: an image, a sampler, an acceleration structure or a logical pointer. Vulkan lets no
// variable, composite or phi hold one.
bool is_handle(ir::Type type);

// Which types are or contain a handle.
class HandleTypes {
 public:
  bool holds_handle(ir::Type type);

 private:
  ir::IdMap<std::optional<bool>> known_;
};

// The handles that have been turned into plain data. A code is a vector: the number of a recipe that makes the handle
// from a module-scope variable, and then the indices that the recipe needs.
class HandleCodes {
 public:
  explicit HandleCodes(ir::Module& module) : module_(module), type_(module.vector_type(module.uint_type(), 4)) {}

  [[nodiscard]] ir::Type type() const { return type_; }
  ir::Value encode(ir::Builder& builder, ir::Value handle);
  // What stands for the handle until its code is better known. No other pass folds it or looks through it.
  ir::Value placeholder(ir::Builder& builder, ir::Type handle_type, ir::Value code) const;
  [[nodiscard]] bool is_placeholder(ir::Value value) const;
  // The recipes that a placeholder may stand for; never none.
  [[nodiscard]] std::vector<ir::Word> candidates(ir::Value placeholder) const;
  ir::Value decode(ir::Builder& builder, ir::Value placeholder, ir::Word recipe) const;
  // For a mark on something that held a handle of this type, and so cannot be traced to one recipe.
  void note_non_uniform(ir::Type handle_type) { is_non_uniform_[handle_type] = true; }

 private:
  struct Draft;
  ir::Value add_step(ir::Builder& builder, ir::Value step, Draft& draft);
  ir::Value follow(ir::Builder& builder, ir::Value step, ir::Value code) const;
  [[nodiscard]] ir::Value recipe_for(ir::Word number, ir::Type wanted) const;

  ir::Module& module_;
  ir::Type type_;
  std::vector<ir::Value> recipes_{1};  // instructions in no block; 0 is no handle
  std::map<std::vector<ir::Word>, ir::Word> fixed_recipes_;
  ir::IdMap<ir::Word> component_of_;  // for a recipe's blank index
  ir::IdMap<bool> is_non_uniform_;
};

// pointers.cpp
void forward_aliases(ir::Module& module);
void fix_pointer_types(ir::Module& module);

// encode.cpp and decode.cpp
void encode_handles(ir::Module& module, HandleCodes& codes);
void decode_handles(ir::Module& module, const HandleCodes& codes);

// operands.cpp
// Whether it makes a pointer or a handle out of another.
bool derives_a_resource(ir::Instruction instruction);
void spread_non_uniform(ir::Module& module);
void fix_operands(ir::Module& module);

// interlocks.cpp
void merge_interlocks(ir::Module& module);

}  // namespace hone::passes::hlsl
