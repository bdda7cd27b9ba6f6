#include "passes/opt/capabilities/narrow_storage.hpp"

#include "ir/views.hpp"

namespace hone::passes {
namespace {

using namespace ir;

class NarrowType {
 public:
  NarrowType(Module& module, Op op, Word width) : module_(module), op_(op), width_(width) {}

  [[nodiscard]] bool is_stored_in(StorageClass storage) const {
    const auto has = [&](Capability for_8, Capability for_16) {
      return module_.has_capability(width_ == 8 ? for_8 : for_16);
    };
    const bool in_uniforms =
        has(Capability::UniformAndStorageBuffer8BitAccess, Capability::UniformAndStorageBuffer16BitAccess);
    switch (storage) {
      case StorageClass::StorageBuffer:
      case StorageClass::PhysicalStorageBuffer:
        return in_uniforms || has(Capability::StorageBuffer8BitAccess, Capability::StorageBuffer16BitAccess);
      case StorageClass::Uniform: return in_uniforms;
      case StorageClass::PushConstant: return has(Capability::StoragePushConstant8, Capability::StoragePushConstant16);
      case StorageClass::Input:
      case StorageClass::Output: return width_ == 16 && module_.has_capability(Capability::StorageInputOutput16);
      default: return false;
    }
  }

  bool allows(Instruction instruction) {
    const Op op = instruction.op();
    const bool converts = op == Op::FConvert || op == Op::UConvert || op == Op::SConvert;
    const bool only_moves =
        op == Op::Load || op == Op::Store || op == Op::Variable || op == Op::ArrayLength || AccessChain::matches(op);
    bool result = true;
    const auto check = [&](Value value) {
      const Type type = value.type();
      if (!type) return;
      if (!is_in(type.is(Op::TypePointer) ? type.pointee() : type))
        result &= !converts || type.width() == 32 || !mentions_it(instruction);
      else if (type.is_pointer())
        result &= only_moves && is_stored_in(type.storage_class());
      else
        result &= (converts || Access::matches(op)) && type.width() && value.block();
    };
    check(instruction);
    instruction.for_each_operand(check);
    return result && !has_odd_holder_;
  }

 private:
  bool mentions_it(Instruction conversion) {
    return is_in(conversion.type()) || is_in(Unary(conversion).source().type());
  }

  bool is_in(Type type) {
    if (type.is(op_) && type.width() == width_) return true;
    if (type.is_pointer() || type.is_scalar()) return false;
    if (const std::uint8_t known = answers_.get(type)) return known == 2;
    bool found = false;
    type.for_each_operand([&](Instruction part) { found |= declares_type(part.op()) && is_in(Type(part)); });
    has_odd_holder_ |= found && !type.is_aggregate() && !type.is_vector() && !type.is(Op::TypeRuntimeArray);
    answers_[type] = 1 + found;
    return found;
  }

  Module& module_;
  Op op_;
  Word width_;
  IdMap<std::uint8_t> answers_;  // 1 for no, and 2 for yes
  bool has_odd_holder_ = false;  // such as a matrix or an image
};

}  // namespace

bool is_only_stored(Module& module, Capability arithmetic) {
  if (arithmetic != Capability::Float16 && arithmetic != Capability::Int16 && arithmetic != Capability::Int8)
    return false;
  NarrowType type(module, arithmetic == Capability::Float16 ? Op::TypeFloat : Op::TypeInt,
                  arithmetic == Capability::Int8 ? 8 : 16);
  constexpr std::array classes{StorageClass::StorageBuffer, StorageClass::PushConstant, StorageClass::Input};
  if (std::ranges::none_of(classes, [&](StorageClass storage) { return type.is_stored_in(storage); })) return false;
  // A block behind an address, or an untyped pointer, may hold the type out of sight.
  if (module.addressing_model != spv::AddressingModel::Logical &&
      !type.is_stored_in(StorageClass::PhysicalStorageBuffer))
    return false;
  if (module.has_extension("SPV_KHR_untyped_pointers")) return false;
  for (const Id id : module.globals)
    if (const Instruction global(&module, id); stands_alone(global) && !type.allows(global)) return false;
  for (const Function function : module.functions()) {
    if (!type.allows(function)) return false;
    for (const Block block : function.blocks())
      for (const Instruction instruction : block.instructions())
        if (!is_debug(instruction.op()) && !type.allows(instruction)) return false;
  }
  return true;
}

}  // namespace hone::passes
