// A new entry function that calls a module's old one, for code that runs before and after the shader.
#pragma once

#include <span>

#include "ir/builder.hpp"

namespace hone::checker {

class Wrapper {
 public:
  // The module has one entry point. The wrapper gets a storage buffer of words, in set 0.
  Wrapper(ir::Module& module, ir::Word binding);

  ir::Value add_private(ir::Type type);
  // As unsigned integers, loaded before the shader runs.
  ir::Value built_in(spv::BuiltIn which, ir::Word components);
  // A pointer into the buffer.
  ir::Value word(ir::Builder& builder, ir::Value index) const;
  // Throws Unjudged unless the result is valid.
  spirv::Words write();

  ir::Module& module;
  ir::Builder before{module};
  ir::Builder after{module};

 private:
  ir::Value add_variable(ir::StorageClass storage, ir::Type type);

  ir::Value buffer_;
};

// The variables declared at module scope.
std::vector<ir::Variable> global_variables(ir::Module& module, ir::StorageClass storage);

// Of a variable, or of a member of its block. Clip and cull distances that the module may not use are `unusable`.
inline constexpr auto unusable_built_in = spv::BuiltIn::Max;
std::optional<spv::BuiltIn> usable_built_in(const ir::Module& module, std::optional<ir::Word> decoration);

}  // namespace hone::checker
