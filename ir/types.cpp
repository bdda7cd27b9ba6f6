// Interned types and constants, and questions about types.
#include "ir/module.hpp"

namespace hone::ir {
namespace {

constexpr std::uint32_t huge_count = 1U << 29;

// A type's summary is computed once and kept in its record: types form a graph that is exponential as a tree.
constexpr std::uint32_t plain_bit = 1U << 31;
constexpr std::uint32_t layout_bit = 1U << 30;  // has offsets or strides, in a version that minds
constexpr std::uint32_t count_bits = layout_bit - 1;

bool is_plain_leaf(Type type) {
  const Module& module = type.module();
  switch (type.op()) {
    case Op::TypeInt:
      return type.width() >= 32 || module.has_capability(type.width() == 8 ? Capability::Int8 : Capability::Int16);
    case Op::TypeFloat: return !type.is_float() || type.width() >= 32 || module.has_capability(Capability::Float16);
    case Op::TypePointer: return type.storage_class() == StorageClass::PhysicalStorageBuffer;
    case Op::TypeBool:
    case Op::TypeTensorLayoutNV:
    case Op::TypeTensorViewNV: return true;
    default: return false;
  }
}

std::uint32_t summary(Type type) {
  if (type.record().index) return type.record().index;
  std::uint64_t count = 0;
  bool plain = true;
  bool has_layout = type.is_aggregate() && type.module().version_at_least(5) &&
                    (type.has_decoration(Decoration::ArrayStride) || type.has_member_decoration(Decoration::Offset));
  const auto add = [&](Type part, std::uint64_t times) {
    const std::uint32_t inner = summary(part);
    count = std::min<std::uint64_t>(count + times * (inner & count_bits), huge_count);
    plain &= (inner & plain_bit) != 0;
    has_layout |= (inner & layout_bit) != 0;
  };
  switch (type.op()) {
    case Op::TypeStruct: type.for_each_operand([&](Instruction member) { add(Type(member), 1); }); break;
    case Op::TypeVector:
    case Op::TypeMatrix:
    case Op::TypeArray: add(type.element(), type.length() ? type.length() : huge_count); break;
    case Op::TypeCooperativeMatrixKHR:
    case Op::TypeCooperativeMatrixNV:
    case Op::TypeVectorIdEXT: add(type.element(), 1); break;
    default: plain = is_plain_leaf(type);
  }
  const auto result = static_cast<std::uint32_t>(std::max<std::uint64_t>(count, 1)) | (plain ? plain_bit : 0) |
                      (has_layout ? layout_bit : 0);
  // Specialization may still give a length to what is huge for now, but that errs on the safe side.
  return type.record().index = result;
}

}  // namespace

std::uint32_t Type::length() const {
  switch (op()) {
    case Op::TypeVector:
    case Op::TypeMatrix: return literal(1);
    case Op::TypeStruct: return operand_count();
    case Op::TypeArray: return static_cast<std::uint32_t>(std::min<std::uint64_t>(operand(1).bits().value_or(0), ~0U));
    default: return 0;
  }
}

Type Type::without_arrays() const {
  Type type = *this;
  while (type.is(Op::TypeArray) || type.is(Op::TypeRuntimeArray)) type = type.element();
  return type;
}

std::uint32_t Type::scalar_count() const { return summary(*this) & count_bits; }
bool Type::is_plain_data() const { return summary(*this) & plain_bit; }
bool Type::suits_a_local() const { return is_plain_data() && !(summary(*this) & layout_bit); }

Module::InternSlot& Module::find_intern_slot(Op op, Id type, std::span<const Word> operands, Word stride) {
  if (interned_count_ * 2 > interned_.size()) {
    std::vector<InternSlot> grown(interned_.size() * 4);
    for (const InternSlot slot : interned_) {
      if (!slot.id) continue;
      std::size_t at = slot.hash & (grown.size() - 1);
      while (grown[at].id) at = (at + 1) & (grown.size() - 1);
      grown[at] = slot;
    }
    interned_ = std::move(grown);
  }
  std::uint64_t mixed = (static_cast<std::uint64_t>(op) << 32 | type) * 0x9e3779b97f4a7c15 + stride;
  for (const Word word : operands) mixed = (mixed ^ mixed >> 29 ^ word) * 0x9e3779b97f4a7c15;
  const auto hash = static_cast<Word>(mixed >> 32);
  for (std::size_t at = hash;; ++at) {
    InternSlot& slot = interned_[at & (interned_.size() - 1)];
    if (!slot.id) {
      slot.hash = hash;
      ++interned_count_;
      return slot;
    }
    const Record& record = records_[slot.id];
    if (slot.hash == hash && record.op == op && record.type == type && record.count == operands.size() &&
        std::equal(operands.begin(), operands.end(), pool_.begin() + record.operands) &&
        Instruction(this, slot.id).decoration(Decoration::ArrayStride).value_or(0) == stride)
      return slot;
  }
}

Instruction Module::intern(Op op, Id type, std::span<const Word> operands, LiteralMask literals, Word stride) {
  InternSlot& slot = find_intern_slot(op, type, operands, stride);
  if (!slot.id) {
    const Instruction created = create(op, type, operands, literals);
    if (stride) created.decorate(Decoration::ArrayStride, stride);
    slot.id = created.id();
  }
  return {this, slot.id};
}

Instruction Module::intern(Instruction candidate) {
  const Words operands = candidate.words();
  candidate.set_operands(operands);
  candidate.set_type(candidate.type());
  InternSlot& slot = find_intern_slot(candidate.op(), candidate.type().id(), operands,
                                      candidate.decoration(Decoration::ArrayStride).value_or(0));
  if (!slot.id) slot.id = candidate.id();
  return {this, slot.id};
}

bool is_shareable(Instruction declared) {
  if (!declared.is_constant() && (!opcode_info(declared.op()).declares_type || declared.is(Op::TypeStruct)))
    return false;
  for (const Instruction annotation : declared.annotations()) {
    const bool is_stride =
        annotation.is(Op::Decorate) && annotation.literal(0) == static_cast<Word>(Decoration::ArrayStride);
    if (!annotation.is(Op::Name) && !is_stride) return false;
  }
  return true;
}

Type Module::void_type() { return Type(intern(Op::TypeVoid, 0, {})); }
Type Module::bool_type() { return Type(intern(Op::TypeBool, 0, {})); }

Type Module::int_type(Word width, bool is_signed) {
  return Type(intern(Op::TypeInt, 0, std::array<Word, 2>{width, is_signed}, literals_from(0)));
}

Type Module::float_type(Word width) { return Type(intern(Op::TypeFloat, 0, std::array{width}, literals_from(0))); }

Type Module::vector_type(Type scalar, Word components) {
  if (components == 1) return scalar;
  return Type(intern(Op::TypeVector, 0, std::array{scalar.id(), components}, literals_from(1)));
}

Type Module::array_type(Type element, Value length, Word stride) {
  return Type(intern(Op::TypeArray, 0, std::array{element.id(), length.id()}, 0, stride));
}

Type Module::pointer_type(StorageClass storage, Type pointee, Word stride) {
  return Type(intern(Op::TypePointer, 0, std::array{static_cast<Word>(storage), pointee.id()}, 1, stride));
}

Type Module::create_struct(std::span<const Type> members) {
  Words ids;
  for (const Type member : members) ids.push_back(member.id());
  return Type(create(Op::TypeStruct, 0, ids));
}

Value Module::constant(Type type, std::uint64_t bits) {
  if (type.is_vector()) {
    const Id component = constant(type.scalar(), bits).id();
    Words components;
    for (Word i = 0; i < type.components(); ++i) components.push_back(component);
    return intern(Op::ConstantComposite, type.id(), components);
  }
  if (type.is_bool()) return intern(bits & 1 ? Op::ConstantTrue : Op::ConstantFalse, type.id(), {});
  const Word width = type.width();
  if (width == 0) throw InvalidModule("a number is used where its type is not a scalar or vector");
  std::array words{static_cast<Word>(bits), static_cast<Word>(bits >> 32)};
  if (width < 32) {
    // SPIR-V wants a narrow constant extended to its word according to its signedness.
    const Word high = words[0] << (32 - width);
    words[0] =
        type.is_signed() ? static_cast<Word>(static_cast<std::int32_t>(high) >> (32 - width)) : high >> (32 - width);
  }
  return intern(Op::Constant, type.id(), std::span(words).first(width > 32 ? 2 : 1), literals_from(0));
}

Value Module::composite_constant(Type type, std::span<const Value> elements) {
  Words ids;
  for (const Value element : elements) ids.push_back(element.id());
  return intern(Op::ConstantComposite, type.id(), ids);
}

Value Module::null_constant(Type type) {
  const Type scalar = type.scalar();
  if (scalar.is_bool() || scalar.is_int() || scalar.is_float()) return constant(type, 0);
  return intern(Op::ConstantNull, type.id(), {});
}

Value Module::undef(Type type) { return intern(Op::Undef, type.id(), {}); }

Value Module::constant_element(Value composite, Word index) {
  const Type type = composite.type();
  if (index >= type.length()) return {this, 0};
  switch (composite.op()) {
    case Op::ConstantComposite: return composite.operand(index);
    case Op::ConstantCompositeReplicateEXT: return composite.operand(0);
    case Op::ConstantNull:
      return type.element(index).is_pointer() ? Value(this, 0) : null_constant(type.element(index));
    case Op::Undef: return type.element(index).is_plain_data() ? undef(type.element(index)) : Value(this, 0);
    default: return {this, 0};
  }
}

}  // namespace hone::ir
