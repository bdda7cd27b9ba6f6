// Interned types and constants, and questions about types.
#include "ir/module.hpp"

namespace hone::ir {
namespace {

constexpr std::uint32_t huge_count = 1U << 29;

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

}  // namespace

// Kept once computed: types form a graph that is exponential as a tree.
Type::Summary Type::summarize() const {
  std::uint64_t count = 0;
  Summary result{.is_plain = true,
                 .has_layout = is_aggregate() && module().version_at_least(5) &&
                               (has_decoration(Decoration::ArrayStride) || has_member_decoration(Decoration::Offset))};
  const auto add = [&](Type part, std::uint64_t times) {
    const Summary inner = part.summary();
    count = std::min<std::uint64_t>(count + times * inner.scalars, huge_count);
    result.is_plain &= inner.is_plain;
    result.has_layout |= inner.has_layout;
  };
  switch (op()) {
    case Op::TypeStruct: for_each_operand([&](Instruction member) { add(Type(member), 1); }); break;
    case Op::TypeVector:
    case Op::TypeMatrix:
    case Op::TypeArray: add(element(), length() ? length() : huge_count); break;
    case Op::TypeCooperativeMatrixKHR:
    case Op::TypeCooperativeMatrixNV:
    case Op::TypeVectorIdEXT: add(element(), 1); break;
    default: result.is_plain = is_plain_leaf(*this);
  }
  result.scalars = static_cast<std::uint32_t>(std::max<std::uint64_t>(count, 1));
  return module().tables_.type_summaries[*this] = result;
}

Type Type::at(std::span<const Word> path) const {
  Type type = *this;
  for (const Word index : path) type = type.element(index);
  return type;
}

std::uint32_t Type::length() const {
  switch (op()) {
    case Op::TypeVector:
    case Op::TypeMatrix: return literal(1);
    case Op::TypeStruct: return operand_count();
    case Op::TypeArray:
      return static_cast<std::uint32_t>(std::min<std::uint64_t>(length_constant().bits().value_or(0), ~0U));
    default: return 0;
  }
}

Type Type::without_arrays() const {
  Type type = *this;
  while (type.is(Op::TypeArray) || type.is(Op::TypeRuntimeArray)) type = type.element();
  return type;
}

Module::InternSlot& Module::find_intern_slot(Op op, Type type, std::span<const Operand> operands, Word stride) {
  std::vector<InternSlot>& slots = tables_.interned;
  if (tables_.interned_count * 2 >= slots.size()) {
    std::vector<InternSlot> grown(std::max<std::size_t>(slots.size() * 4, 128));
    for (const InternSlot slot : slots) {
      if (!slot.id) continue;
      std::size_t at = slot.hash & (grown.size() - 1);
      while (grown[at].id) at = (at + 1) & (grown.size() - 1);
      grown[at] = slot;
    }
    slots = std::move(grown);
  }
  std::uint64_t mixed = (static_cast<std::uint64_t>(op) << 32 | type.id()) * 0x9e3779b97f4a7c15 + stride;
  for (const Operand item : operands) mixed = (mixed ^ mixed >> 29 ^ item.word()) * 0x9e3779b97f4a7c15;
  const auto hash = static_cast<Word>(mixed >> 32);
  for (std::size_t at = hash;; ++at) {
    InternSlot& slot = slots[at & (slots.size() - 1)];
    if (!slot.id) {
      slot.hash = hash;
      ++tables_.interned_count;
      return slot;
    }
    const Record& record = *records_[slot.id];
    if (slot.hash == hash && record.op == op && record.type == type.record_ && record.count == operands.size() &&
        std::equal(operands.begin(), operands.end(), record.operands) &&
        Instruction(this, slot.id).decoration(Decoration::ArrayStride).value_or(0) == stride)
      return slot;
  }
}

Instruction Module::intern(Op op, Type type, const Operands& operands, Word stride) {
  InternSlot& slot = find_intern_slot(op, type, operands.items(), stride);
  if (!slot.id) {
    const Instruction created = create(op, type, operands);
    if (stride) created.decorate(Decoration::ArrayStride, stride);
    slot.id = created.id();
  }
  return {this, slot.id};
}

Instruction Module::intern(Instruction candidate) {
  const Operands operands = candidate.operands();
  InternSlot& slot = find_intern_slot(candidate.op(), candidate.type(), operands.items(),
                                      candidate.decoration(Decoration::ArrayStride).value_or(0));
  if (!slot.id) slot.id = candidate.id();
  return {this, slot.id};
}

bool touches_floats(Instruction instruction) {
  const auto is_of_floats = [](Type type) {
    while (type.is_vector() || type.is(Op::TypeMatrix) || type.is(Op::TypeVectorIdEXT) ||
           type.is(Op::TypeCooperativeMatrixKHR) || type.is(Op::TypeCooperativeMatrixNV))
      type = type.element();
    return type.is(Op::TypeFloat);
  };
  bool result = is_of_floats(instruction.type());
  instruction.for_each_operand([&](Value operand) { result |= is_of_floats(operand.type()); });
  return result;
}

bool is_shareable(Instruction declared) {
  if (!declared.is_constant() && (!opcode_info(declared.op()).declares_type || declared.is(Op::TypeStruct)))
    return false;
  for (const Annotation annotation : declared.annotations())
    if (!annotation.is_name() && !annotation.says(Decoration::ArrayStride)) return false;
  return true;
}

Type Module::void_type() { return Type(intern(Op::TypeVoid, {})); }
Type Module::bool_type() { return Type(intern(Op::TypeBool, {})); }

Type Module::int_type(Word width, bool is_signed) {
  return Type(intern(Op::TypeInt, {}, {Literal(width), Literal(is_signed)}));
}

Type Module::float_type(Word width) { return Type(intern(Op::TypeFloat, {}, {Literal(width)})); }

Type Module::vector_type(Type scalar, Word components) {
  return components == 1 ? scalar : Type(intern(Op::TypeVector, {}, {scalar, Literal(components)}));
}

Type Module::array_type(Type element, Value length, Word stride) {
  return Type(intern(Op::TypeArray, {}, {element, length}, stride));
}

Type Module::pointer_type(StorageClass storage, Type pointee, Word stride) {
  return Type(intern(Op::TypePointer, {}, {Literal(storage), pointee}, stride));
}

Type Module::create_struct(std::span<const Type> members) {
  Operands operands;
  for (const Type member : members) operands.add(member);
  return Type(create(Op::TypeStruct, {}, operands));
}

Value Module::constant(Type type, std::uint64_t bits) {
  if (type.is_vector()) {
    const Value component = constant(type.scalar(), bits);
    Operands components;
    for (Word i = 0; i < type.components(); ++i) components.add(component);
    return intern(Op::ConstantComposite, type, components);
  }
  if (type.is_bool()) return intern(bits & 1 ? Op::ConstantTrue : Op::ConstantFalse, type);
  const Word width = type.width();
  if (width == 0) throw InvalidModule("a number is used where its type is not a scalar or vector");
  std::array words{static_cast<Word>(bits), static_cast<Word>(bits >> 32)};
  if (width < 32) {
    // SPIR-V wants a narrow constant extended to its word according to its signedness.
    const Word high = words[0] << (32 - width);
    words[0] =
        type.is_signed() ? static_cast<Word>(static_cast<std::int32_t>(high) >> (32 - width)) : high >> (32 - width);
  }
  return intern(Op::Constant, type, Operands().add_literals(std::span(words).first(width > 32 ? 2 : 1)));
}

Value Module::composite_constant(Type type, std::span<const Value> elements) {
  return intern(Op::ConstantComposite, type, Operands::of(elements));
}

Value Module::null_constant(Type type) {
  const Type scalar = type.scalar();
  if (scalar.is_bool() || scalar.is_int() || scalar.is_float()) return constant(type, 0);
  return intern(Op::ConstantNull, type);
}

Value Module::poison(Type type) { return intern(Op::PoisonKHR, type); }

Value Module::constant_element(Value composite, Word index) {
  const Type type = composite.type();
  if (index >= type.length()) return {};
  switch (composite.op()) {
    case Op::ConstantComposite: return composite.operand(index);
    case Op::ConstantCompositeReplicateEXT: return composite.operand(0);
    case Op::ConstantNull: return type.element(index).is_pointer() ? Value() : null_constant(type.element(index));
    case Op::PoisonKHR:
    case Op::Undef: return type.element(index).is_plain_data() ? intern(composite.op(), type.element(index)) : Value();
    default: return {};
  }
}

}  // namespace hone::ir
