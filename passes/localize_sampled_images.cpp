// SPIR-V wants each OpSampledImage in the block that uses it, which splitting a block or inlining a call can undo.
#include "ir/pass.hpp"
#include "passes/passes.hpp"

namespace hone::passes {

using namespace ir;

bool localize_sampled_images(Module& module) {
  if (std::ranges::none_of(module.globals, [&](Id id) { return module[id].is(Op::TypeSampledImage); })) return false;
  return for_each_function(module, Preserves::control_flow, [&](Function function) {
    bool progress = false;
    function.for_each_instruction([&](Instruction user) {
      user.map_operands([&](Value operand) {
        if (!operand.is(Op::SampledImage) || operand.block() == user.block() || user.is(Op::Phi)) return operand;
        progress = true;
        return Builder(user).insert(module.clone(operand));
      });
    });
    return progress;
  });
}

}  // namespace hone::passes
