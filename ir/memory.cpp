#include "ir/memory.hpp"

namespace hone::ir {
namespace {

using spv::BuiltIn;

// The first literal operand, which for a load, a store or an image instruction is its mask of further operands.
Word operand_mask(Instruction access) {
  const std::uint32_t position = access.first_literal();
  return position < access.operand_count() ? access.literal(position) : 0;
}

bool traces_rays(const Module& module) {
  return module.has_capability(Capability::RayTracingKHR) || module.has_capability(Capability::RayTracingNV);
}

// Some built-in inputs change as the invocation runs, whether or not they are marked Volatile.
bool is_changing_input(Value variable) {
  const auto built_in = variable.decoration(Decoration::BuiltIn);
  if (!built_in) return false;
  switch (static_cast<BuiltIn>(*built_in)) {
    case BuiltIn::HelperInvocation:
    case BuiltIn::RayTmaxKHR: return true;
    case BuiltIn::SubgroupSize:
    case BuiltIn::SubgroupLocalInvocationId:
    case BuiltIn::SubgroupEqMask:
    case BuiltIn::SubgroupGeMask:
    case BuiltIn::SubgroupGtMask:
    case BuiltIn::SubgroupLeMask:
    case BuiltIn::SubgroupLtMask:
    case BuiltIn::SMIDNV:
    case BuiltIn::WarpIDNV: return traces_rays(variable.module());
    default: return false;
  }
}

bool is_buffer(StorageClass storage) {
  return storage == StorageClass::StorageBuffer || storage == StorageClass::Uniform ||
         storage == StorageClass::PhysicalStorageBuffer || storage == StorageClass::Image;
}

bool chains_may_overlap(Value a, Value b, Value root) {
  if (a == root || b == root) return true;
  const AccessChain left(a);
  const AccessChain right(b);
  if (left.base() != root || right.base() != root) return paths_may_overlap(Deref(a), Deref(b));
  // Nearly every chain starts at its root, and is much quicker to compare as it is.
  for (std::uint32_t i = 0; i < std::min(left.index_count(), right.index_count()); ++i)
    if (are_different_constants(left.index(i), right.index(i))) return false;
  return true;
}

// Indices that are constants within their arrays, on a variable that always exists.
bool is_safe_address(Value pointer) {
  const StorageClass storage = pointer.type().storage_class();
  // Some inputs of a hit exist only for one kind of primitive, or of acceleration structure.
  if (storage != StorageClass::PushConstant && (storage != StorageClass::Input || traces_rays(pointer.module())))
    return false;
  const Deref path(pointer);
  Type parent = path.root().type().pointee();
  // A patch may have fewer vertices than its inputs are declared with.
  if (storage == StorageClass::Input && parent.is(Op::TypeArray) &&
      pointer.module().has_capability(Capability::Tessellation))
    return false;
  for (const DerefStep& step : path.steps()) {
    if (step.index.bits().value_or(~0ULL) >= parent.length()) return false;
    parent = step.type;
  }
  return path.root().is(Op::Variable);
}

// Whether the indices are in range on every device and for every specialization.
template <class ExtractOrInsert>
bool names_known_part(ExtractOrInsert access) {
  Type type = access.composite().type();
  for (std::uint32_t step = 0; step < access.depth(); type = type.element(access.index(step++)))
    if (access.index(step) >= type.length()) return false;
  return true;
}

}  // namespace

bool is_read_only(Value pointer) {
  switch (pointer.type().storage_class()) {
    case StorageClass::UniformConstant:
    case StorageClass::PushConstant: return true;
    case StorageClass::Input: {
      const Value root = root_of(pointer);
      return root.is(Op::Variable) && !root.has_decoration(Decoration::Volatile) && !is_changing_input(root) &&
             !root.type().pointee().without_arrays().has_member_decoration(Decoration::Volatile);
    }
    case StorageClass::Uniform: {
      const Value root = root_of(pointer);
      return root.is(Op::Variable) && is_block(root);
    }
    default: return false;
  }
}

bool is_invocation_private(Value pointer) {
  const StorageClass storage = pointer.type().storage_class();
  return storage == StorageClass::Function || storage == StorageClass::Private;
}

bool is_marked_ordered(Instruction declared) {
  return declared.has_decoration(Decoration::Volatile) || declared.has_decoration(Decoration::Coherent) ||
         declared.has_member_decoration(Decoration::Volatile) || declared.has_member_decoration(Decoration::Coherent);
}

bool is_ordered_access(Instruction access) {
  if (operand_mask(access) & ~MemoryOperands::hints) return true;
  const Value pointer = Use{access, 0}.value();  // cooperative loads have it there too
  Module& module = access.module();
  if (pointer.type().storage_class() == StorageClass::Input) return !is_read_only(pointer);
  if (!module.has_ordered_memory || is_read_only(pointer)) return false;
  const Deref path(pointer);
  if (is_marked_ordered(path.root())) return true;
  if (is_invocation_private(pointer)) return false;
  // Where the declaration is out of sight, it may be any of the marked ones.
  if (!path.root().is(Op::Variable) || is_marked_ordered(path.root().type().pointee().without_arrays())) return true;
  return path.type().is_aggregate() ||
         std::ranges::any_of(path.steps(), [&](const DerefStep& step) { return is_marked_ordered(step.type); });
}

bool is_ordered_sample(Instruction sample) {
  constexpr Word ordered = static_cast<Word>(spv::ImageOperandsMask::NonPrivateTexel) |
                           static_cast<Word>(spv::ImageOperandsMask::VolatileTexel);
  return sample.module().memory_model == spv::MemoryModel::Vulkan && is_pure(sample.op()) &&
         class_of(sample.op()) == spirv::OpcodeClass::image && (operand_mask(sample) & ordered);
}

bool may_be_awaited(Instruction load) {
  if (!load.is(Op::Load) || load.module().memory_model == spv::MemoryModel::Vulkan) return false;
  const StorageClass storage = Load(load).pointer().type().storage_class();
  return storage == StorageClass::Workgroup || storage == StorageClass::TaskPayloadWorkgroupEXT;
}

bool may_have_no_effect(Store store) {
  const Module& module = store.module();
  // A library may be linked into any stage.
  return is_buffer(store.pointer().type().storage_class()) &&
         (module.has_stage(spv::ExecutionModel::Fragment) || module.has_capability(Capability::Linkage));
}

bool may_alias(Value a, Value b) {
  const StorageClass storage = a.type().storage_class();
  if (storage != b.type().storage_class() && !(is_buffer(storage) && is_buffer(b.type().storage_class()))) return false;
  const Value left = root_of(a);
  const Value right = root_of(b);
  if (left == right) {
    const Type pointee = left.type().pointee();
    // Two elements of an array of descriptors may be bound to one buffer.
    const bool descriptors = left.is_variable() && is_buffer(storage) && !pointee.is(Op::TypeStruct);
    return descriptors || chains_may_overlap(a, b, left);
  }
  if (!left.is(Op::Variable) || !right.is(Op::Variable)) {
    // A caller cannot have passed a pointer to one of this function's own variables.
    const auto is_parameter_and_local = [](Value x, Value y) {
      return x.is(Op::FunctionParameter) && y.is(Op::Variable) && y.block();
    };
    return !is_parameter_and_local(left, right) && !is_parameter_and_local(right, left);
  }
  switch (storage) {
    case StorageClass::Function:
    case StorageClass::Private:
    case StorageClass::Output: return false;
    case StorageClass::Workgroup: return is_block(left) && is_block(right);
    default: return !left.has_decoration(Decoration::Restrict) && !right.has_decoration(Decoration::Restrict);
  }
}

bool has_side_effects(Instruction instruction) {
  const Op op = instruction.op();
  if (may_write(op)) return true;
  if (!may_read(op)) return instruction.is_pinned() && is_ordered_sample(instruction);
  if (op == Op::Load) {
    // A loop may be waiting on a coherent load, but nothing can wait on an input.
    return Load(instruction).pointer().type().storage_class() != StorageClass::Input && is_ordered_access(instruction);
  }
  if (op == Op::ImageRead || op == Op::ImageSparseRead) {
    constexpr auto ordered = static_cast<Word>(spv::ImageOperandsMask::MakeTexelVisible) |
                             static_cast<Word>(spv::ImageOperandsMask::VolatileTexel);
    return instruction.module().has_ordered_memory || (operand_mask(instruction) & ordered);
  }
  return (op == Op::CooperativeMatrixLoadKHR || op == Op::CooperativeMatrixLoadNV) && is_ordered_access(instruction);
}

bool can_speculate(Instruction instruction) {
  if (instruction.is_pinned()) return false;
  if (instruction.is(Op::CompositeExtract) && !names_known_part(Extract(instruction))) return false;
  if (instruction.is(Op::CompositeInsert) && !names_known_part(Insert(instruction))) return false;
  switch (instruction.op()) {
    case Op::UDiv:
    case Op::UMod:
    case Op::SDiv:
    case Op::SRem:
    case Op::SMod: {
      const auto divisor = Binary(instruction).right().splat_bits();
      const std::uint32_t width = instruction.type().width();
      return divisor && *divisor != 0 && width && *divisor != ~0ULL >> (64 - width);
    }
    case Op::AccessChain:
    case Op::InBoundsAccessChain: return is_safe_address(instruction);
    case Op::Load: return is_safe_address(Load(instruction).pointer()) && !is_ordered_access(instruction);
    default:
      // Operations on cooperative matrices need the whole subgroup, and overflow is undefined where it is ruled out.
      return has_trait(instruction.op(), trait::speculatable) && instruction.type().is_plain_data() &&
             !instruction.type().is(Op::TypeCooperativeMatrixKHR) &&
             !instruction.type().is(Op::TypeCooperativeMatrixNV) && !instruction.has_flag(flag::no_wrap);
  }
}

}  // namespace hone::ir
