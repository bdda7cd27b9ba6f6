// What an HLSL compiler cannot get right until calls are inlined and variables have become values.
#include "ir/deref.hpp"
#include "ir/pass.hpp"
#include "passes/lower/hlsl/steps.hpp"

namespace hone::passes::hlsl {
namespace {

using namespace ir;

// SPV_EXT_descriptor_heap's, which older headers lack.
constexpr auto buffer_pointer = static_cast<Op>(5119);

bool interpolates(Op op) {
  return op == Op::GlslInterpolateAtCentroid || op == Op::GlslInterpolateAtSample || op == Op::GlslInterpolateAtOffset;
}

// The input that a value was read from.
std::optional<Deref> input_behind(Value value) {
  if (const auto load = value.as<Load>(); load && load.pointer().type().storage_class() == StorageClass::Input)
    return Deref(load.pointer());
  const auto extract = value.as<Extract>();
  std::optional<Deref> input = extract ? input_behind(extract.composite()) : std::nullopt;
  if (input)
    for (const Word index : extract.path()) input = input->child(index);
  return input;
}

//   InterpolateAtCentroid (Load %input)    =>    InterpolateAtCentroid %input
bool interpolate_the_input(Builder& builder, Unary interpolation) {
  const std::optional<Deref> input = input_behind(interpolation.source());
  builder.flags = 0;
  if (input) interpolation.set_source(input->pointer(builder));
  return input.has_value();
}

// Most devices take an Offset only in a gather. A ConstOffset has the same place among the operands.
bool mark_constant_offset(Instruction access) {
  using Mask = spv::ImageOperandsMask;
  const std::uint32_t position = access.first_literal();
  if (position == access.operand_count()) return false;
  const Word mask = access.literal(position);
  const auto has = [&](Mask operand) { return (mask & static_cast<Word>(operand)) != 0; };
  if (!has(Mask::Offset) || has(Mask::ConstOffset)) return false;
  const Value offset = access.operand(position + 1 + has(Mask::Bias) + has(Mask::Lod) + 2 * has(Mask::Grad));
  if (!offset.is_constant() && !offset.is_spec_constant()) return false;
  access.set_literal(position, mask ^ static_cast<Word>(Mask::Offset) ^ static_cast<Word>(Mask::ConstOffset));
  return true;
}

}  // namespace

bool derives_a_resource(Instruction instruction) {
  if (instruction.is(Op::Load) || instruction.is(Op::CopyObject)) return is_handle(instruction.type());
  return has_trait(instruction.op(), trait::indexes) || instruction.is(buffer_pointer) ||
         instruction.is(Op::SampledImage) || instruction.is(Op::Image) || instruction.is(Op::ImageTexelPointer);
}

// Vulkan wants the mark on the very pointer or image that an access takes. NonUniformResourceIndex puts it on an index.
void spread_non_uniform(Module& module) {
  for_each_instruction(module, Preserves::control_flow, [](Builder&, Instruction instruction) {
    if (!derives_a_resource(instruction) || instruction.has_flag(flag::non_uniform)) return false;
    instruction.for_each_operand([&](Value operand) { instruction.add_flags(operand.flags() & flag::non_uniform); });
    return instruction.has_flag(flag::non_uniform);
  });
}

void fix_operands(Module& module) {
  for_each_instruction(module, Preserves::control_flow, [](Builder& builder, Instruction instruction) {
    if (interpolates(instruction.op())) return interpolate_the_input(builder, Unary(instruction));
    return class_of(instruction.op()) == spirv::OpcodeClass::image && mark_constant_offset(instruction);
  });
}

}  // namespace hone::passes::hlsl
