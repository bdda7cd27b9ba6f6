// Restores the rules of SPIR-V that the other passes are free to ignore.
#include "ir/fold/fold.hpp"
#include "ir/pass.hpp"
#include "passes/passes.hpp"
#include "ir/analysis/variable_uses.hpp"

namespace hone::passes {
namespace {

using namespace ir;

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

// Some values are allowed at run time, or in code that never runs, but not as constants. A copy is no constant.
void hide_constant(Instruction user, std::uint32_t position) {
  const Value constant = user.operand(position);
  user.set_operand(position, Builder(user).emit(Op::CopyObject, constant.type(), std::array{constant.id()}));
}

void hide_odd_size(Instruction copy) {
  const Value size = copy.operand(2);
  if (const auto bytes = size.bits(); bytes && (*bytes % 4 != 0 || sign_extend(*bytes, size.type().width()) <= 0))
    hide_constant(copy, 2);
}

void hide_excess_counts(Instruction counts) {
  Module& module = counts.module();
  for (const Id id : module.execution_modes) {
    const Instruction mode = module[id];
    if (!mode.is(Op::ExecutionMode)) continue;
    const auto kind = static_cast<spv::ExecutionMode>(mode.literal(1));
    if (kind != spv::ExecutionMode::OutputVertices && kind != spv::ExecutionMode::OutputPrimitivesEXT) continue;
    const std::uint32_t position = kind == spv::ExecutionMode::OutputVertices ? 0 : 1;
    if (counts.operand(position).bits().value_or(0) > mode.literal(2)) hide_constant(counts, position);
  }
}

// Only a phi may take an undefined variable pointer, and the null pointer is one of its values.
void define_pointers(Instruction user) {
  if (user.is(Op::Phi) || is_debug(user.op())) return;
  user.map_operands([&](Value operand) {
    if (!operand.is(Op::Undef) || !operand.type().is_pointer()) return operand;
    const StorageClass storage = operand.type().storage_class();
    const bool is_variable = storage == StorageClass::StorageBuffer || storage == StorageClass::Workgroup;
    return is_variable ? user.module().null_constant(operand.type()) : operand;
  });
}

}  // namespace

bool legalize(Module& module) {
  const bool has_samplers =
      std::ranges::any_of(module.globals, [&](Id id) { return module[id].is(Op::TypeSampledImage); });
  const bool has_variable_pointers = module.has_capability(Capability::VariablePointers) ||
                                     module.has_capability(Capability::VariablePointersStorageBuffer);
  return for_each_function(module, Preserves::control_flow, [&](Function function) {
    bool copied = false;
    function.for_each_instruction([&](Instruction instruction) {
      if (has_variable_pointers) define_pointers(instruction);
      if (takes_indices(instruction.op()))
        drop_sign_of_negative_indices(instruction);
      else if (instruction.is(Op::SetMeshOutputsEXT))
        hide_excess_counts(instruction);
      else if (instruction.is(Op::CopyMemorySized))
        hide_odd_size(instruction);
      else if (has_samplers && may_use_pointers(instruction.op()))
        copied |= copy_sampled_images(instruction);
    });
    return copied;
  });
}

}  // namespace hone::passes
