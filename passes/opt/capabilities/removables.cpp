#include "passes/opt/capabilities/removables.hpp"

#include "ir/views.hpp"

namespace hone::passes {
namespace {

using namespace ir;
using namespace widths;
using spv::BuiltIn;
using Operand = spv::ImageOperandsMask;

template <Op... opcodes>
bool is_one_of(Instruction instruction) {
  return View<opcodes...>::matches(instruction.op());
}

template <BuiltIn... built_ins>
bool names_built_in(Instruction instruction) {
  if (!is_one_of<Op::Decorate, Op::MemberDecorate>(instruction)) return false;
  const Annotation note(instruction);
  return note.says(Decoration::BuiltIn) && ((note.value() == static_cast<Word>(built_ins)) || ...);
}

template <Operand... operands>
bool has_image_operand(Instruction instruction) {
  // An instruction from an extension may have them too.
  if (!is_known(instruction.op()) && instruction.block())
    return instruction.first_literal() < instruction.operand_count() && !is_extended(instruction.op());
  const std::uint32_t at = instruction.first_literal();
  return class_of(instruction.op()) == spirv::OpcodeClass::image && at < instruction.operand_count() &&
         (instruction.literal(at) & (static_cast<Word>(operands) | ...));
}

bool has_address(Instruction instruction) {
  const auto is_address = [](Type type) {
    return type.is_pointer() && type.storage_class() == StorageClass::PhysicalStorageBuffer;
  };
  if (!is_one_of<Op::Decorate>(instruction)) return is_address(Type(instruction));
  return Annotation(instruction).says(Decoration::AliasedPointer) ||
         Annotation(instruction).says(Decoration::RestrictPointer);
}

// That capability comes with the extension for ray queries.
bool may_cull_primitives(Instruction instruction) {
  return instruction.module().has_capability(Capability::RayTraversalPrimitiveCullingKHR);
}

// The grammar lets any one of several capabilities allow arithmetic across invocations.
bool is_arithmetic_without_its_capability(Instruction instruction) {
  return !instruction.module().has_capability(Capability::GroupNonUniformArithmetic) &&
         std::ranges::count(capability_list(opcode_info(instruction.op()).capabilities),
                            static_cast<Word>(Capability::GroupNonUniformArithmetic));
}

bool needs_clusters(Instruction instruction) {
  if (class_of(instruction.op()) != spirv::OpcodeClass::subgroup) return false;
  const bool has_operation = instruction.first_literal() < instruction.operand_count();
  return is_arithmetic_without_its_capability(instruction) ||
         (has_operation && GroupArithmetic(instruction).operation() == spv::GroupOperation::ClusteredReduce);
}

bool needs_ballots(Instruction instruction) {
  if (names_built_in<BuiltIn::SubgroupEqMask, BuiltIn::SubgroupGeMask, BuiltIn::SubgroupGtMask, BuiltIn::SubgroupLeMask,
                     BuiltIn::SubgroupLtMask>(instruction))
    return true;
  return is_arithmetic_without_its_capability(instruction) &&
         GroupArithmetic(instruction).operation() < spv::GroupOperation::ClusteredReduce;
}

constexpr Removable for_types(Capability capability, std::uint8_t types, std::string_view extension = {}) {
  return {.capability = capability, .types = types, .extension = extension};
}
constexpr Removable for_opcodes(Capability capability, std::string_view extension = {}) {
  return {.capability = capability, .extension = extension};
}
constexpr Removable for_subgroups(Capability capability, bool (*is_needed_by)(Instruction) = nullptr) {
  return {.capability = capability, .is_needed_by = is_needed_by, .implied = Capability::GroupNonUniform};
}
constexpr Removable only_for(Capability capability, bool (*is_needed_by)(Instruction),
                             std::string_view extension = {}) {
  return {.capability = capability, .is_needed_by = is_needed_by, .extension = extension};
}
constexpr Removable for_dot_products(Capability capability) {
  return {.capability = capability, .extension = "SPV_KHR_integer_dot_product", .refines = Capability::DotProduct};
}

constexpr std::string_view storage16 = "SPV_KHR_16bit_storage";
constexpr std::string_view storage8 = "SPV_KHR_8bit_storage";

constexpr Removable table[] = {
    for_types(Capability::Int8, int8),
    for_types(Capability::Int16, int16),
    for_types(Capability::Int64, int64),
    for_types(Capability::Int64Atomics, int64),
    for_types(Capability::Float16, float16),
    for_types(Capability::Float64, float64),
    for_types(Capability::StorageBuffer16BitAccess, int16 | float16, storage16),
    for_types(Capability::UniformAndStorageBuffer16BitAccess, int16 | float16, storage16),
    for_types(Capability::StoragePushConstant16, int16 | float16, storage16),
    for_types(Capability::StorageInputOutput16, int16 | float16, storage16),
    for_types(Capability::StorageBuffer8BitAccess, int8 | float8, storage8),
    for_types(Capability::UniformAndStorageBuffer8BitAccess, int8 | float8, storage8),
    for_types(Capability::StoragePushConstant8, int8 | float8, storage8),
    for_opcodes(Capability::ImageQuery),
    for_opcodes(Capability::DerivativeControl),
    for_opcodes(Capability::SparseResidency),
    for_opcodes(Capability::ShaderClockKHR, "SPV_KHR_shader_clock"),
    for_opcodes(Capability::DemoteToHelperInvocation, "SPV_EXT_demote_to_helper_invocation"),
    for_opcodes(Capability::SubgroupVoteKHR, "SPV_KHR_subgroup_vote"),
    for_opcodes(Capability::AtomicFloat32AddEXT, "SPV_EXT_shader_atomic_float_add"),
    for_opcodes(Capability::AtomicFloat64AddEXT, "SPV_EXT_shader_atomic_float_add"),
    for_subgroups(Capability::GroupNonUniformVote),
    for_subgroups(Capability::GroupNonUniformShuffle),
    for_subgroups(Capability::GroupNonUniformShuffleRelative),
    for_subgroups(Capability::GroupNonUniformArithmetic),
    for_subgroups(Capability::GroupNonUniformQuad),
    for_subgroups(Capability::GroupNonUniformBallot, needs_ballots),
    {.capability = Capability::GroupNonUniformClustered,
     .by_opcodes = false,
     .is_needed_by = needs_clusters,
     .implied = Capability::GroupNonUniform},
    for_dot_products(Capability::DotProduct),
    for_dot_products(Capability::DotProductInputAll),
    for_dot_products(Capability::DotProductInput4x8Bit),
    for_dot_products(Capability::DotProductInput4x8BitPacked),
    only_for(Capability::PhysicalStorageBufferAddresses, has_address, "SPV_KHR_physical_storage_buffer"),
    only_for(Capability::ImageGatherExtended,
             has_image_operand<Operand::Offset, Operand::ConstOffsets, Operand::Offsets>),
    only_for(Capability::RayQueryKHR, may_cull_primitives, "SPV_KHR_ray_query"),
    only_for(Capability::MinLod, has_image_operand<Operand::MinLod>),
    only_for(Capability::InterpolationFunction,
             is_one_of<Op::GlslInterpolateAtCentroid, Op::GlslInterpolateAtSample, Op::GlslInterpolateAtOffset>),
    only_for(Capability::StorageImageReadWithoutFormat, is_one_of<Op::ImageRead, Op::ImageSparseRead>),
    only_for(Capability::StorageImageWriteWithoutFormat, is_one_of<Op::ImageWrite>),
    only_for(Capability::DrawParameters, names_built_in<BuiltIn::BaseVertex, BuiltIn::BaseInstance, BuiltIn::DrawIndex>,
             "SPV_KHR_shader_draw_parameters"),
    only_for(Capability::ClipDistance, names_built_in<BuiltIn::ClipDistance>),
    only_for(Capability::CullDistance, names_built_in<BuiltIn::CullDistance>),
};

}  // namespace

std::span<const Removable> removables() { return table; }

}  // namespace hone::passes
