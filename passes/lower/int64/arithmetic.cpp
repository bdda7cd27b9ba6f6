// Arithmetic, bit operations, comparisons and conversions, one component at a time.
#include "passes/lower/int64/operations.hpp"

namespace hone::passes::int64 {
namespace {

Pair minimum(Pair a, Pair b, bool is_signed) { return select(less(b, a, is_signed), b, a); }
Pair maximum(Pair a, Pair b, bool is_signed) { return select(less(a, b, is_signed), b, a); }

// `count` ones, from 0 to 64.
Pair low_ones(Expr count) {
  WordBuilder& builder = *count.builder;
  const Pair ones = shift_right(pair_constant(builder, ~0ULL), builder.word(64) - count);
  return select(equal(count, 0), pair_constant(builder, 0), ones);
}

Pair extract_signed_field(Pair base, Expr offset, Expr count) {
  const Expr unused = base.builder().word(64) - count;
  const Pair field = shift_right(base << (unused - offset), unused, true);
  return select(equal(count, 0), pair_constant(base.builder(), 0), field);
}

// A word without the bit gives -1, which survives the OR with 32: the largest unsigned and the smallest signed.
Pair lowest_bit(Pair a) {
  const Expr in_low = apply(Op::GlslFindILsb, a.low);
  return sign_extend(apply(Op::GlslUMin, in_low, apply(Op::GlslFindILsb, a.high) | 32));
}

Pair highest_bit(Pair a) {
  const Expr in_low = apply(Op::GlslFindUMsb, a.low);
  return sign_extend(apply(Op::GlslSMax, in_low, apply(Op::GlslFindUMsb, a.high) | 32));
}

Pair add_saturating(Pair a, Pair b, bool is_signed) {
  const Pair sum = a + b;
  if (!is_signed) return select(less(sum, a), pair_constant(a.builder(), ~0ULL), sum);
  const Expr from_a = sum.high ^ a.high;
  const Expr overflows = compare(Op::SLessThan, from_a & (sum.high ^ b.high), 0);
  const Expr sign = sign_mask(a.high);
  return select(overflows, Pair{~sign, sign ^ 0x7fffffff}, sum);
}

Value lower_dot(WordBuilder& builder, ir::IntegerDot dot) {
  constexpr Word max_dot_lanes = 4096;
  const bool first_signed = !dot.is(Op::UDot) && !dot.is(Op::UDotAccSat);
  const bool second_signed = dot.is(Op::SDot) || dot.is(Op::SDotAccSat);
  const Type type = dot.left().type();
  const bool is_packed = type.is_int();
  const std::uint64_t lanes = is_packed          ? 4
                              : type.is_vector() ? type.components()
                                                 : type.length_constant().bits().value_or(0);
  if (lanes == 0 || lanes > max_dot_lanes)
    integers.refuse(dot, "the vectors' length is past " + std::to_string(max_dot_lanes) +
                             ", or a specialization constant to freeze with --specialize ID=VALUE");
  const auto factor = [&](Value source, Word lane, bool is_signed) {
    if (!is_packed) return split(builder, builder.extract(source, lane), is_signed);
    const Expr top_byte = split(builder, source).low << (24 - 8 * lane);
    return is_signed ? sign_extend(apply(Op::ShiftRightArithmetic, top_byte, 24)) : zero_extend(top_byte >> 24);
  };
  Pair sum = pair_constant(builder, 0);
  for (Word lane = 0; lane < lanes; ++lane) {
    const Pair first = factor(dot.left(), lane, first_signed);
    sum = sum + first * factor(dot.right(), lane, second_signed);
  }
  if (dot.accumulator()) sum = add_saturating(sum, split(builder, dot.accumulator()), first_signed);
  return join(sum, dot.type());
}

Word trinary_number(Instruction instruction) { return extended_number(instruction, "SPV_AMD_shader_trinary_minmax"); }

// One component of an instruction.
class Lane {
 public:
  Lane(WordBuilder& builder, Instruction instruction, Word lane)
      : builder_(builder), instruction_(instruction), lane_(lane) {
    for (std::uint32_t i = instruction.is(Op::ExtInst) ? ir::Extended::first_argument : 0;
         i < instruction.operand_count(); ++i) {
      const Value scalar = lane_of(builder, instruction.operand(i), lane);
      operands_.push_back(scalar.type().is_int() ? split(builder, scalar, instruction.is(Op::SConvert))
                                                 : repeated(builder.wrap(scalar)));
    }
    while (operands_.size() < 4) operands_.push_back(pair_constant(builder, 0));
  }

  Value result(Divider& divider) const {
    const Type type = instruction_.type().scalar();
    if (type.is_bool()) return comparison().value;
    if (type.is(Op::TypeFloat)) return to_float(operands_[0], instruction_.is(Op::ConvertSToF), type);
    const bool divides = arithmetic_class(instruction_) == op_class::divmod;
    return join(divides ? divider.lower(instruction_, lane_) : integer(), type);
  }

  // The two members of what OpIAddCarry and its kin give.
  [[nodiscard]] std::array<Pair, 2> extended_result() const {
    const Pair a = operands_[0];
    const Pair b = operands_[1];
    if (instruction_.is(Op::ISubBorrow)) return {a - b, zero_extend(select(less(a, b), 1, 0))};
    if (!instruction_.is(Op::IAddCarry)) return {a * b, multiply_high(a, b, instruction_.is(Op::SMulExtended))};
    const Pair sum = a + b;
    return {sum, zero_extend(select(less(sum, a), 1, 0))};
  }

 private:
  [[nodiscard]] Expr comparison() const {
    const Pair a = operands_[0];
    const Pair b = operands_[1];
    switch (instruction_.op()) {
      case Op::IEqual: return equal(a, b);
      case Op::INotEqual: return unequal(a, b);
      case Op::ULessThan: return less(a, b);
      case Op::SLessThan: return less(a, b, true);
      case Op::UGreaterThan: return less(b, a);
      case Op::SGreaterThan: return less(b, a, true);
      case Op::ULessThanEqual: return at_least(b, a);
      case Op::SLessThanEqual: return at_least(b, a, true);
      default: return at_least(a, b, instruction_.is(Op::SGreaterThanEqual));
    }
  }

  [[nodiscard]] Pair integer() const {
    const Op op = instruction_.op();
    const Pair a = operands_[0];
    const Pair b = operands_[1];
    const Pair c = operands_[2];
    switch (op) {
      case Op::IAdd: return a + b;
      case Op::ISub: return a - b;
      case Op::IMul: return a * b;
      case Op::SNegate: return -a;
      case Op::GlslSAbs: return negate_if(a, sign_mask(a.high));
      case Op::GlslSSign: {
        const Expr sign = sign_mask(a.high);
        return {sign | select(unequal(a, pair_constant(builder_, 0)), 1, 0), sign};
      }
      case Op::BitwiseAnd: return a & b;
      case Op::BitwiseOr: return a | b;
      case Op::BitwiseXor: return a ^ b;
      case Op::Not: return ~a;
      case Op::ShiftLeftLogical: return a << b.low;
      case Op::ShiftRightLogical:
      case Op::ShiftRightArithmetic: return shift_right(a, b.low, op == Op::ShiftRightArithmetic);
      case Op::BitCount: {
        const Expr in_low = apply(op, a.low);
        return zero_extend(in_low + apply(op, a.high));
      }
      case Op::BitReverse: return {apply(op, a.high), apply(op, a.low)};
      case Op::BitFieldUExtract: {
        const Pair mask = low_ones(c.low);
        return shift_right(a, b.low) & mask;
      }
      case Op::BitFieldSExtract: return extract_signed_field(a, b.low, c.low);
      case Op::BitFieldInsert: {
        const Pair mask = low_ones(operands_[3].low) << c.low;
        return a ^ ((a ^ (b << c.low)) & mask);
      }
      case Op::GlslFindILsb: return lowest_bit(a);
      case Op::GlslFindUMsb: return highest_bit(a);
      case Op::GlslFindSMsb: return highest_bit(a ^ repeated(sign_mask(a.high)));
      case Op::GlslUMin:
      case Op::GlslSMin: return minimum(a, b, op == Op::GlslSMin);
      case Op::GlslUMax:
      case Op::GlslSMax: return maximum(a, b, op == Op::GlslSMax);
      case Op::GlslUClamp:
      case Op::GlslSClamp: return minimum(maximum(a, b, op == Op::GlslSClamp), c, op == Op::GlslSClamp);
      case Op::ExtInst: return trinary(a, b, c);
      case Op::Select: return select(a.low, b, c);
      case Op::ConvertFToU:
      case Op::ConvertFToS: return from_float(a.low, op == Op::ConvertFToS);
      default: return a;  // a change of width, which splitting and joining make
    }
  }

  // The set numbers minimum, maximum and median from 1, each for float, unsigned and signed.
  [[nodiscard]] Pair trinary(Pair a, Pair b, Pair c) const {
    const Word number = trinary_number(instruction_);
    const bool is_signed = number % 3 == 0;
    const Pair smaller = minimum(a, b, is_signed);
    const Pair larger = maximum(a, b, is_signed);
    if (number <= 3) return minimum(smaller, c, is_signed);
    if (number <= 6) return maximum(larger, c, is_signed);
    return maximum(smaller, minimum(larger, c, is_signed), is_signed);
  }

  WordBuilder& builder_;
  Instruction instruction_;
  Word lane_;
  ir::SmallVector<Pair, 4> operands_;  // a bool or a float is its own low word
};

Value lower_extended(WordBuilder& builder, Instruction instruction) {
  const Type member = instruction.type().element(0);
  ir::SmallVector<std::array<Pair, 2>, 4> lanes;
  for (Word lane = 0; lane < member.components(); ++lane)
    lanes.push_back(Lane(builder, instruction, lane).extended_result());
  const auto part = [&](std::size_t index) {
    return from_lanes(builder, member, [&](Word lane) { return join(lanes[lane][index], member.scalar()); });
  };
  return builder.construct(instruction.type(), {part(0), part(1)});
}

}  // namespace

Classes arithmetic_class(Instruction instruction) {
  using enum Op;
  // clang-format off
  switch (instruction.op()) {
    case IAdd: case ISub: case IAddCarry: case ISubBorrow: return op_class::add;
    case SNegate: return op_class::neg;
    case GlslSAbs: return op_class::abs;
    case GlslSSign: return op_class::sign;
    case IMul: return op_class::mul;
    case UMulExtended: case SMulExtended: return op_class::mul_high;
    case UDiv: case UMod: case SDiv: case SRem: case SMod: return op_class::divmod;
    case BitwiseAnd: case BitwiseOr: case BitwiseXor: case Not: return op_class::logic;
    case ShiftLeftLogical: case ShiftRightLogical: case ShiftRightArithmetic: return op_class::shift;
    case BitCount: return op_class::bit_count;
    case GlslFindILsb: case GlslFindUMsb: case GlslFindSMsb: return op_class::find_bit;
    case BitReverse: case BitFieldInsert: case BitFieldUExtract: case BitFieldSExtract: return op_class::bit_field;
    case IEqual: case INotEqual: case ULessThan: case SLessThan: case UGreaterThan: case SGreaterThan:
    case ULessThanEqual: case SLessThanEqual: case UGreaterThanEqual: case SGreaterThanEqual: return op_class::compare;
    case GlslUMin: case GlslSMin: case GlslUMax: case GlslSMax: case GlslUClamp: case GlslSClamp:
      return op_class::minmax;
    case ExtInst: return trinary_number(instruction) ? op_class::minmax : Classes{};
    case Select: return op_class::select;
    case SDot: case UDot: case SUDot: case SDotAccSat: case UDotAccSat: case SUDotAccSat: return op_class::dot;
    case UConvert: case SConvert: case ConvertUToF: case ConvertSToF: case ConvertFToU: case ConvertFToS:
      return op_class::convert;
    default: return 0;
  }
  // clang-format on
}

Value lower_arithmetic(WordBuilder& builder, Divider& divider, Instruction instruction) {
  const Type type = instruction.type();
  const Classes kind = arithmetic_class(instruction);
  if (kind == op_class::dot) return lower_dot(builder, ir::IntegerDot(instruction));
  if (type.is(Op::TypeStruct)) return lower_extended(builder, instruction);
  if ((kind == op_class::shift || kind == op_class::bit_field) && !is_wide(type)) {
    narrow_operands(builder, instruction, 1);
    return instruction;
  }
  // A vector of a type that the module may only store can be neither taken apart nor built, only converted whole.
  if (instruction.is(Op::UConvert) || instruction.is(Op::SConvert)) {
    if (!type.is_plain_data()) {
      narrow_operands(builder, instruction, 0);
      return instruction;
    }
    if (const Value source = ir::Unary(instruction).source(); !source.type().is_plain_data()) {
      const Type words = builder.module.vector_type(builder.uint, type.components());
      ir::Unary(instruction).set_source(builder.compute(instruction.op(), words, {source}));
    }
  }
  return from_lanes(builder, type, [&](Word lane) {
    const Value result = Lane(builder, instruction, lane).result(divider);
    // A decoration can say how a conversion to a narrow float saturates.
    if (type.scalar().is(Op::TypeFloat) && type.width() < 16 && result.block()) result.copy_annotations(instruction);
    return result;
  });
}

}  // namespace hone::passes::int64
