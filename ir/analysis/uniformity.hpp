// Which values are the same in all the invocations of a subgroup that compute them together. A GPU keeps those in
// scalar registers, and branches on them without masking.
#pragma once

#include "ir/analysis/structure.hpp"

namespace hone::ir {

class Uniformity {
 public:
  explicit Uniformity(Function function);

  // Errs towards false, as for parameters and for all that changes in a loop which invocations leave apart. Ask only
  // about values that are older than the analysis.
  [[nodiscard]] bool is_uniform(Value value) const { return !diverges_.get(value) && !value.is(Op::Undef); }

 private:
  // Gives whether a later sweep must look at it again.
  bool visit(Instruction instruction);
  void note_edges(Block block);
  [[nodiscard]] bool result_diverges(Instruction instruction, Block block) const;
  [[nodiscard]] bool load_diverges(Load load, Block block) const;
  [[nodiscard]] bool phi_diverges(Block block) const;

  const BlockOrder& order_;
  const Nesting& nest_;
  // For a header, whether invocations take different ways through its construct.
  IdMap<bool> diverges_;
  bool distrusts_loops_ = false;
};

}  // namespace hone::ir
