// Makes variants of a shader, each at a cost that follows its own size and not the shader's.
#pragma once

#include "hone/core.hpp"
#include "ir/module.hpp"

namespace hone::passes {

// A module with the work done that no specialization constant affects. Threads may share it.
class VariantSource {
 public:
  explicit VariantSource(ir::Module prepared);
  VariantSource(const VariantSource&) = delete;
  VariantSource& operator=(const VariantSource&) = delete;

  // Makes `variant` a new module, specialized as the options say, with only the code that can then run.
  void copy_to(ir::Module& variant, const Options& options) const;

 private:
  // Handles cannot name a constant module. Every analysis that copying needs is done, so it writes nothing here.
  mutable ir::Module code_;
  ir::IdMap<ir::Id> declaration_ids_;
  ir::Module declarations_;
};

}  // namespace hone::passes
