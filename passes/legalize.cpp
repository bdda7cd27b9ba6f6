// Restores the rules of SPIR-V that the other passes are free to ignore.
#include "ir/pass.hpp"
#include "passes/passes.hpp"
#include "passes/variable_uses.hpp"

namespace hone::passes {
namespace {

using namespace ir;

bool takes_indices(Op op) {
  return (op >= Op::AccessChain && op <= Op::PtrAccessChain) || op == Op::UntypedAccessChainKHR ||
         op == Op::UntypedInBoundsAccessChainKHR || op == Op::UntypedPtrAccessChainKHR ||
         op == Op::UntypedInBoundsPtrAccessChainKHR;
}

// Folding can make an index -1, in code that may never run, and a signed constant index must not be negative.
// The same bits without a sign mean the same.
void drop_sign_of_negative_indices(Instruction chain) {
  if (chain.type().storage_class() == StorageClass::PhysicalStorageBuffer) return;
  Module& module = chain.module();
  chain.map_operands([&](Value index) {
    if (!index.is(Op::Constant) || !index.type().is_signed()) return index;
    const Word width = index.type().width();
    return *index.bits() >> (width - 1) % 64 ? module.constant(module.int_type(width, false), *index.bits()) : index;
  });
}

// An OpSampledImage belongs in the block that uses it, which splitting a block or inlining a call can undo.
bool copy_sampled_images(Instruction user) {
  bool copied = false;
  user.map_operands([&](Value operand) {
    if (!operand.is(Op::SampledImage) || operand.block() == user.block() || user.is(Op::Phi)) return operand;
    copied = true;
    return Builder(user).insert(user.module().clone(operand));
  });
  return copied;
}

}  // namespace

bool legalize(Module& module) {
  const bool has_samplers =
      std::ranges::any_of(module.globals, [&](Id id) { return module[id].is(Op::TypeSampledImage); });
  return for_each_function(module, Preserves::control_flow, [&](Function function) {
    bool copied = false;
    function.for_each_instruction([&](Instruction instruction) {
      if (takes_indices(instruction.op()))
        drop_sign_of_negative_indices(instruction);
      else if (has_samplers && may_use_pointers(instruction.op()))
        copied |= copy_sampled_images(instruction);
    });
    return copied;
  });
}

}  // namespace hone::passes
