// Folds operations on constants, branches on constants (and so conditional discards and demotes), and loads from
// constant data. The pipelines get the same from opt_simplify, in one walk with much else.
//
//   if (2 * 3 > 5) a(); else b();    =>    a();
#include "ir/fold/fold.hpp"
#include "ir/pass.hpp"
#include "passes/passes.hpp"

namespace hone::passes {

using namespace ir;

namespace {

// A folded load can make a constant of the next one's index.
constexpr int max_rounds = 4;

bool fold_operations(Module& module) {
  return for_each_instruction(module, Preserves::control_flow, [](Builder& builder, Instruction instruction) {
    const Value folded = fold(instruction);
    if (folded) builder.replace(instruction, folded);
    return static_cast<bool>(folded);
  });
}

}  // namespace

bool opt_constant_folding(Module& module) {
  bool progress = fold_operations(module);
  for (int round = 0; round < max_rounds && opt_constant_data(module); ++round) {
    fold_operations(module);
    progress = true;
  }
  return opt_dead_control_flow(module) || progress;
}

}  // namespace hone::passes
