// What has no faithful 32-bit form, as far as types and opcodes tell.
#include "passes/lower/narrow/steps.hpp"

namespace hone::passes::narrow {
namespace {

// What a type is called if it cannot be lowered, else null.
const char* unlowerable_kind(Type type, const Targets& targets) {
  if (type.operand_count() == 0 || type.is_literal(0) || !targets.lowers(type.element())) return nullptr;
  switch (type.op()) {
    case Op::TypeImage: return "images";
    case Op::TypeTensorARM: return "tensors";
    case Op::TypeCooperativeMatrixKHR:
    case Op::TypeCooperativeMatrixNV: return "cooperative matrices";
    case Op::TypeVectorIdEXT: return "long vectors and cooperative vectors";
    default: return type.is_vector() && type.components() - 2 > 2 ? "long vectors and cooperative vectors" : nullptr;
  }
}

}  // namespace

void refuse_unlowerable(ir::Module& module, const Targets& targets) {
  const auto refuse_kind = [&](Instruction instruction, Type type, const std::string& kind) {
    targets.refuse(instruction, type, kind + " of this type have no 32-bit equivalent");
  };
  if (const auto use = retype::find_type_use(module, [&](Type type) { return unlowerable_kind(type, targets); }))
    refuse_kind(use->user, use->type, unlowerable_kind(use->type, targets));

  retype::TypeContents lowered(module, [&](Type scalar) { return targets.lowers(scalar); });
  for (const ir::Id id : module.globals) {
    const Instruction global = module[id];
    if ((global.is(Op::ConstantDataKHR) || global.is(Op::SpecConstantDataKHR)) && lowered.has_scalar(global.type()))
      refuse_kind(global, global.type(), "arrays of constant data");
  }
  for (const ir::Function function : module.functions())
    function.for_each_instruction([&](Instruction user) {
      if (class_of(user.op()) == spirv::OpcodeClass::atomic) {
        const Type type = user.is(Op::AtomicStore) ? user.operand(3).type() : user.type();
        if (is_narrow(type) &&
            (targets.lowers(type) || targets.removes_from(user.operand(0).type().storage_class(), type.scalar())))
          refuse_kind(user, type, "atomics");
      }
      // These count in bytes, and shared memory may get a word for each narrow value.
      if (!ir::has_trait(user.op(), ir::trait::cooperative_memory) && !user.is(Op::CopyMemorySized)) return;
      user.for_each_operand([&](Value operand) {
        const Type pointee = operand.type().pointee();
        if (pointee && operand.type().storage_class() == StorageClass::Workgroup && lowered.has_scalar(pointee))
          targets.refuse(user, pointee, "cooperative accesses and sized copies need shared memory's own type");
      });
    });
}

}  // namespace hone::passes::narrow
