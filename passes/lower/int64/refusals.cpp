// What has no faithful 32-bit form.
#include "ir/debug_info.hpp"
#include "passes/lower/int64/steps.hpp"

namespace hone::passes::int64 {
namespace {

constexpr auto capability_64bit_indexing = static_cast<ir::Capability>(5426);

bool is_long_vector(Type type) {
  return type.is(Op::TypeVectorIdEXT) || (type.is_vector() && type.components() - 2 > 2);
}

// What a type is called if it cannot be lowered, else null.
const char* unlowerable_kind(Type type, Wide wide) {
  if (type.operand_count() == 0 || type.is_literal(0) || !wide(type.element())) return nullptr;
  switch (type.op()) {
    case Op::TypeImage: return "64-bit images";
    case Op::TypeTensorARM: return "64-bit tensors";
    case Op::TypeCooperativeMatrixKHR:
    case Op::TypeCooperativeMatrixNV: return "64-bit cooperative matrices";
    default: return is_long_vector(type) ? "64-bit long vectors and cooperative vectors" : nullptr;
  }
}

// What an instruction does with types that could otherwise be lowered, else null.
const char* unlowerable_use(Instruction instruction, Wide wide) {
  bool has_wide = false;
  bool has_long_vector = false;
  bool has_vector_memory = false;
  const auto consider = [&](Value value) {
    const Type type = value.type();
    if (!type || value.is(Op::Function)) return;
    has_wide |= wide(type);
    has_long_vector |= is_long_vector(type);
    has_vector_memory |= type.is(Op::TypePointer) && wide.is_vector(type.pointee().without_arrays());
  };
  consider(instruction);
  // Before its texel, a sparse access gives a code of any width.
  if (instruction.type().is(Op::TypeStruct) && ir::has_trait(instruction.op(), ir::trait::sparse) &&
      wide(instruction.type().element(0)))
    return "64-bit residency codes";
  instruction.for_each_operand(consider);
  if (!has_wide && !has_vector_memory) return nullptr;

  const Op op = instruction.op();
  if (ir::has_trait(op, ir::trait::cooperative_memory) && has_vector_memory)
    return "cooperative matrices and vectors in memory of 64-bit vectors";
  if (!has_wide) return nullptr;
  if (class_of(op) == spirv::OpcodeClass::atomic) return "64-bit atomics";
  if (ir::has_trait(op, ir::trait::tensor)) return "64-bit tensor coordinates and sizes";
  if (op == Op::ArrayLength || op == Op::UntypedArrayLengthKHR || ir::has_trait(op, ir::trait::cooperative_vector))
    return "64-bit buffer indices and lengths";
  if (ir::has_trait(op, ir::trait::indexes) && instruction.module().has_capability(capability_64bit_indexing) &&
      instruction.type().storage_class() == ir::StorageClass::StorageBuffer)
    return "64-bit buffer indices and lengths";
  return has_long_vector && instruction.is(Op::Bitcast) ? "bitcasts between long vectors and 64-bit numbers" : nullptr;
}

// Transform feedback packs a struct's members tightly, but starts and ends whatever holds 64 bits at a multiple of 8
// bytes. Moves `offset` past the type, and gives whether that took padding which 32-bit words would not.
bool is_padded_in_capture(Type type, WideContents& contents, Word& offset) {
  if (offset % 8 != 0 && contents.has_scalar(type)) return true;
  offset += type.width() / 8 * type.components();
  for (Word i = 0; !type.width() && i < type.length(); ++i) {
    const bool follows_wide = i > 0 && contents.has_scalar(type.element(i - 1));
    if ((follows_wide && offset % 8 != 0) || is_padded_in_capture(type.element(i), contents, offset)) return true;
  }
  return false;
}

bool is_captured_with_padding(Value variable, WideContents& contents) {
  constexpr std::uint32_t max_captured_scalars = 1 << 16;
  if (!variable.is(Op::Variable) || variable.type().storage_class() != ir::StorageClass::Output) return false;
  const auto is_padded = [&](Type type, std::optional<Word> offset) {
    return offset && type.scalar_count() <= max_captured_scalars && is_padded_in_capture(type, contents, *offset);
  };
  const Type block = variable.type().pointee().without_arrays();
  for (Word i = 0; block.is(Op::TypeStruct) && i < block.length(); ++i)
    if (is_padded(block.element(i), block.member_decoration(i, ir::Decoration::Offset))) return true;
  return is_padded(variable.type().pointee(), variable.decoration(ir::Decoration::Offset));
}

}  // namespace

void refuse_unlowerable(ir::Module& module, Wide wide) {
  const auto refuse_kind = [&](Instruction instruction, const std::string& kind) {
    wide.refuse(instruction, kind + " have no 32-bit equivalent");
  };
  if (const auto use = find_type_use(module, [&](Type type) { return unlowerable_kind(type, wide) != nullptr; }))
    refuse_kind(use->user, unlowerable_kind(use->type, wide));
  WideContents contents(module, wide);
  const bool captures = module.has_capability(ir::Capability::TransformFeedback);
  for (const ir::Id id : module.globals) {
    const Instruction global = module[id];
    if (captures && is_captured_with_padding(global, contents))
      refuse_kind(global, "structs that transform feedback pads around a 64-bit member");
    if ((global.is(Op::ConstantDataKHR) || global.is(Op::SpecConstantDataKHR)) && contents.has_scalar(global.type()))
      refuse_kind(global, "arrays of 64-bit constant data");
  }
  for (const ir::Function function : module.functions())
    function.for_each_instruction([&](Instruction instruction) {
      if (const char* kind = unlowerable_use(instruction, wide)) refuse_kind(instruction, kind);
    });
}

}  // namespace hone::passes::int64
