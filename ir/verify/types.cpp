#include "ir/verify/types.hpp"

#include "ir/fold/fold.hpp"

namespace hone::ir {
namespace {

bool is_int(Type type) { return type.scalar().is_int(); }
bool is_float(Type type) { return type.scalar().is(Op::TypeFloat); }
bool is_bool(Type type) { return type.scalar().is_bool(); }
bool same_shape(Type a, Type b) { return a.width() == b.width() && a.components() == b.components(); }
bool is_composite(Type type) { return !type.is_scalar() && !type.is_pointer(); }

template <class Predicate>
bool all_operands(Instruction instruction, Predicate holds) {
  bool result = true;
  instruction.for_each_operand([&](Value operand) { result &= holds(operand.type()); });
  return result;
}

bool fits_conversion(Op op, Type to, Type from) {
  if (to.components() != from.components()) return false;
  switch (op) {
    case Op::ConvertSToF:
    case Op::ConvertUToF: return is_int(from) && is_float(to);
    case Op::ConvertFToS: return is_float(from) && is_int(to);
    case Op::ConvertFToU: return is_float(from) && is_int(to) && !to.is_signed();
    case Op::FConvert: return is_float(from) && is_float(to) && from != to;
    default: return is_int(from) && is_int(to) && from.width() != to.width() && !(op == Op::UConvert && to.is_signed());
  }
}

bool fits_componentwise(Instruction operation) {
  using enum Op;
  const Op op = operation.op();
  const Type type = operation.type();
  const Type first = Unary(operation).source().type();
  // Cooperative matrices and vectors take some of these too, by rules of their own.
  if (!type.width() || !first.width()) return true;
  const auto is_like = [](Type model) { return [=](Type other) { return is_int(other) && same_shape(other, model); }; };
  const auto is_exactly = [](Type model) { return [=](Type other) { return other == model; }; };
  const bool keeps_count = type.components() == first.components();
  if (has_trait(op, trait::compares_integers))
    return is_bool(type) && keeps_count && all_operands(operation, is_like(first));
  if (has_trait(op, trait::compares_floats) || op == IsNan || op == IsInf)
    return is_bool(type) && keeps_count && is_float(first) && all_operands(operation, is_exactly(first));
  // clang-format off
  switch (op) {
    case ConvertSToF: case ConvertUToF: case ConvertFToS: case ConvertFToU: case FConvert: case UConvert: case SConvert:
      return fits_conversion(op, type, first);
    case LogicalEqual: case LogicalNotEqual: case LogicalOr: case LogicalAnd: case LogicalNot:
      return is_bool(type) && all_operands(operation, is_exactly(type));
    case UDiv: case UMod: return is_int(type) && !type.is_signed() && all_operands(operation, is_exactly(type));
    case IAdd: case ISub: case IMul: case SNegate: case SDiv: case SRem: case SMod: case BitwiseAnd: case BitwiseOr:
    case BitwiseXor: case Not: case GlslUMin: case GlslSMin: case GlslUMax: case GlslSMax: case GlslUClamp:
    case GlslSClamp: case GlslSAbs: case GlslSSign: case GlslFindILsb: case GlslFindSMsb: case GlslFindUMsb:
      return is_int(type) && all_operands(operation, is_like(type));
    case ShiftLeftLogical: case ShiftRightLogical: case ShiftRightArithmetic:
      return is_int(type) && same_shape(first, type) && all_operands(operation, is_int) &&
             Binary(operation).right().type().components() == type.components();
    case BitFieldInsert: case BitFieldSExtract: case BitFieldUExtract: case BitReverse:
      return first == type && all_operands(operation, is_int);
    case BitCount: return is_int(type) && is_int(first) && keeps_count;
    case VectorTimesScalar: return is_float(type) && first == type && Scale(operation).factor().type() == type.scalar();
    case GlslLdexp: return is_float(type) && first == type && is_int(Binary(operation).right().type());
    default: return is_float(type) && all_operands(operation, is_exactly(type));
  }
  // clang-format on
}

bool fits(Select select) {
  const Type type = select.type();
  const Type condition = select.condition().type();
  if (select.if_true().type() != type || select.if_false().type() != type) return false;
  return condition.is(Op::TypeVectorIdEXT) || condition.is_bool() ||
         (is_bool(condition) && condition.components() == type.components());
}

bool fits(Construct construct) {
  const Type type = construct.type();
  if (type.length() == 0) return is_composite(type);
  if (type.is_vector() && !has_counted_parts(construct)) return true;
  std::uint32_t filled = 0;
  for (std::uint32_t i = 0; i < construct.part_count(); ++i) {
    const Type part = construct.part(i).type();
    if (filled >= type.length() || (type.is_vector() ? part.scalar() : part) != type.element(i)) return false;
    filled += type.is_vector() ? part.components() : 1;
  }
  return filled == type.length();
}

// Null if an index is out of range.
Type part_at(Type type, std::span<const Word> path) {
  for (const Word index : path) {
    if (!is_composite(type) || (type.length() != 0 && index >= type.length())) return {};
    type = type.element(index);
  }
  return type;
}

bool fits(Shuffle shuffle) {
  const Type type = shuffle.type();
  if (!type.is_vector() || !has_counted_parts(shuffle)) return true;
  bool result = shuffle.operand_count() == 2 + type.components() &&
                all_operands(shuffle, [&](Type side) { return side.is_vector() && side.scalar() == type.scalar(); });
  for (Word lane = 0; result && lane < type.components(); ++lane)
    if (const auto source = shuffle.source(lane)) result = source->lane < shuffle.vector(source->side).type().length();
  return result;
}

bool fits(DynamicComponent access) {
  const Type vector = access.vector().type();
  return access.index().type().is_int() &&
         (access.inserted() ? access.type() == vector && access.inserted().type() == vector.element()
                            : access.type() == vector.element());
}

bool fits(AnyChain chain) {
  const Type base = chain.base().type();
  if (!base.is_pointer() || !chain.type().is_pointer() || base.storage_class() != chain.type().storage_class())
    return false;
  for (const Value index : chain.indices())
    if (!index.type().is_int()) return false;
  return chain.is_untyped() || chain.type().pointee() == chain.type_after(chain.index_count());
}

bool fits(Call call) {
  bool result = call.type() == call.callee().type();
  for (std::uint32_t i = 0; i < call.argument_count(); ++i) {
    const Type wanted = call.callee().parameter(i).type();
    // Before they are legalized, HLSL's modules pass pointers of other storage classes.
    result &= call.argument(i).type() == wanted || (wanted.is_pointer() && call.argument(i).type().is_pointer());
  }
  return result;
}

bool fits(Switch branch) {
  for (const auto [constant, target] : branch.cases())
    if (!constant.is(Op::Constant) || constant.type().width() != branch.selector().type().width()) return false;
  return branch.selector().type().is_int();
}

bool fits_bitcast(Type to, Type from) {
  return !to.width() || !from.width() ||
         (!is_bool(to) && !is_bool(from) && to.width() * to.components() == from.width() * from.components());
}

bool can_access(Value pointer, Type data) {
  return pointer.type().is_pointer() && (!pointer.type().pointee() || pointer.type().pointee() == data);
}

}  // namespace

bool has_fitting_types(Instruction instruction) {
  const Type type = instruction.type();
  const Op op = instruction.op();
  if (opcode_info(op).has_type && !declares_type(type.op())) return false;
  if (has_trait(op, trait::indexes)) return fits(AnyChain(instruction));
  switch (op) {
    case Op::Load: return can_access(Load(instruction).pointer(), type);
    case Op::Store: return can_access(Store(instruction).pointer(), Store(instruction).value().type());
    case Op::Variable: {
      const Variable variable(instruction);
      return variable.storage_class() == type.storage_class() &&
             (!variable.initializer() || variable.initializer().type() == variable.data_type());
    }
    case Op::Select: return fits(Select(instruction));
    case Op::CompositeConstruct: return fits(Construct(instruction));
    case Op::CompositeExtract:
      return part_at(Extract(instruction).composite().type(), Extract(instruction).path()) == type;
    case Op::CompositeInsert: {
      const Insert insert(instruction);
      return insert.composite().type() == type && part_at(type, insert.path()) == insert.element().type();
    }
    case Op::VectorShuffle: return fits(Shuffle(instruction));
    case Op::VectorExtractDynamic:
    case Op::VectorInsertDynamic: return fits(DynamicComponent(instruction));
    case Op::CopyObject: return Unary(instruction).source().type() == type;
    case Op::CopyLogical: {
      const Type source = Unary(instruction).source().type();
      return source.op() == type.op() && source.length() == type.length();
    }
    case Op::Bitcast: return fits_bitcast(type, Unary(instruction).source().type());
    case Op::IAddCarry:
    case Op::ISubBorrow:
    case Op::UMulExtended:
    case Op::SMulExtended:
      return type.is(Op::TypeStruct) && type.length() == 2 && type.element(0) == type.element(1) &&
             all_operands(instruction, [&](Type operand) { return operand == type.element(0); });
    case Op::GroupNonUniformIAdd:
    case Op::GroupNonUniformUMax:
    case Op::GroupIAdd:
    case Op::GroupUMax:
    case Op::GroupIAddNonUniformAMD:
    case Op::GroupUMaxNonUniformAMD: return GroupArithmetic(instruction).value().type() == type;
    case Op::FunctionCall: return fits(Call(instruction));
    case Op::ReturnValue: return Return(instruction).value().type() == instruction.block().function().type();
    case Op::BranchConditional: return ConditionalBranch(instruction).condition().type().is_bool();
    case Op::Switch: return fits(Switch(instruction));
    default: return !has_trait(op, trait::componentwise) || fits_componentwise(instruction);
  }
}

}  // namespace hone::ir
