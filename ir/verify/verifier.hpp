// Checks, between passes, all that can be checked. A fault throws InvalidModule, which quotes the instruction.
#pragma once

#include "ir/verify/rules.hpp"

namespace hone::ir {

class Verifier {
 public:
  // Takes the module as it was read. Extensions allow some of what passes must not do, and producers break some rules,
  // so a rule that the input breaks is not held against a pass.
  explicit Verifier(Module& module);

  void check();
  // For a module whose instructions have all been given new ids.
  void forget_instructions() { memories_.clear(); }
  // Passes may leave images outside their blocks, but only until legalize has run.
  void expect_legal_images() { tolerated_.reset(static_cast<std::size_t>(Rule::image_stays_in_its_block)); }

 private:
  // What an instruction was at the last check.
  struct Memory {
    Op op = Op::Nop;
    bool was_relaxed = false;
    bool had_non_uniform_resource = false;
  };

  void check_kept_analyses(Function function);
  void check_marks(Instruction instruction);

  Module& module_;
  Rules tolerated_;
  bool has_relaxed_precision_ = false;
  IdMap<Memory> memories_;
};

}  // namespace hone::ir
