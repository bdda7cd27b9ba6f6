// Operations on halves. Each is done on floats and rounded once.
//
// A float holds a product of halves exactly. It has more than twice a half's bits, so a sum that is rounded to the
// nearest float and then to the nearest half is right too. rounding.cpp has what the other cases need.
#include "passes/lower/narrow/steps.hpp"

namespace hone::passes::narrow {
namespace {

// SPV_VALVE_mixed_float_dot_product's, with an accumulator of 32 or 16 bits. Older grammars lack the names.
bool is_accumulating_dot(Op op) { return op == static_cast<Op>(6916) || op == static_cast<Op>(6917); }

// Whether the result is one of the operands, or made of their bits.
bool is_exact(Instruction instruction) {
  using enum Op;
  // clang-format off
  switch (instruction.op()) {
    case FNegate: case GlslFAbs: case GlslFSign: case GlslFloor: case GlslCeil: case GlslTrunc: case GlslRound:
    case GlslRoundEven: case GlslFMin: case GlslFMax: case GlslFClamp: case GlslNMin: case GlslNMax: case GlslNClamp:
    case GlslStep: case GlslFaceForward: case GlslModfStruct: case GlslFrexpStruct: case Transpose:
    case GroupNonUniformFMin: case GroupNonUniformFMax: case GroupFMin: case GroupFMax: case GroupFMinNonUniformAMD:
    case GroupFMaxNonUniformAMD: case ExtInst:
      return true;
    default: return false;
  }
  // clang-format on
}

bool computes_with_floats(Instruction instruction) {
  using enum Op;
  const Op op = instruction.op();
  // clang-format off
  switch (op) {
    case GroupNonUniformFAdd: case GroupNonUniformFMul: case GroupFAdd: case GroupFMulKHR: case GroupFAddNonUniformAMD:
    case SubgroupAllEqualKHR: case GroupNonUniformAllEqual: case GroupNonUniformPartitionNV:
      return true;
    case ExtInst: return retype::extended_number(instruction, "SPV_AMD_shader_trinary_minmax") != 0;
    default: return is_exact(instruction) || is_accumulating_dot(op) || (ir::is_pure(op) && class_of(op) != spirv::OpcodeClass::image);
  }
  // clang-format on
}

class HalfLowering {
 public:
  HalfLowering(NarrowBuilder& builder, Instruction instruction)
      : builder_(builder), targets_(builder.targets), instruction_(instruction) {}

  Value lower() { return narrowed(wide_result(), instruction_.type()); }

 private:
  Type widened(Type type) {
    if (type.is(Op::TypeStruct))
      return builder_.module.create_struct(std::array{widened(type.element(0)), widened(type.element(1))});
    if (!targets_.lowers(column_of(type))) return type;
    return is_half(column_of(type)) ? builder_.floats_like(type) : builder_.words_like(type);
  }

  Expr operand(std::uint32_t position) {
    const Value value = instruction_.operand(position);
    if (!targets_.lowers(column_of(value.type()))) return builder_.wrap(value);
    if (is_half(column_of(value.type()))) return builder_.wrap(builder_.floats(value));
    return builder_.bits(value, operand_extension(instruction_.op(), position).value_or(extension::zero));
  }

  Value same_on_floats(Type type) {
    const Instruction copy = builder_.module.clone(instruction_);
    copy.for_each_use([&](ir::Use use) { use.set(operand(use.position).value); });
    copy.set_type(type);
    // The floats' default may allow more than the halves' did.
    if (builder_.module.float_rules.has_fast_math_default && !copy.has_flag(ir::flag::fast_math) &&
        ir::touches_floats(copy))
      copy.add_flags(ir::flag::fast_math);
    if (is_half(instruction_.type()))
      copy.filter_annotations([](ir::Annotation annotation) { return !annotation.says(Decoration::FPRoundingMode); });
    return builder_.insert(copy);
  }

  Expr converted() {
    const Expr source = operand(0);
    const Type from = source.value.type();
    if (from.width() == 64) return double_for_rounding(builder_, source);
    return from.width() == 32 ? source : builder_.exact(Op::FConvert, builder_.floats_like(from), {source});
  }

  Value wide_result() {
    using enum Op;
    const Op op = instruction_.op();
    if (op == FConvert && is_half(instruction_.type())) return converted().value;
    const Type type = widened(instruction_.type());
    if (op == FConvert && type.width() == 32) return operand(0).value;
    if (is_accumulating_dot(op)) {
      const Expr left = operand(0);
      const Value dot = builder_.compute(Dot, type, {left.value, operand(1).value});
      return builder_.binary(FAdd, dot, operand(2).value);
    }
    if (op == GlslSqrt) return root_for_rounding(builder_, operand(0)).value;
    if (op != FAdd && op != FSub && op != FMul && op != FDiv && op != GlslFma && op != FmaKHR)
      return same_on_floats(type);

    const Expr a = operand(0);
    const Expr b = operand(1);
    if (op == FDiv) return quotient_for_rounding(builder_, a, b).value;
    if (op == GlslFma || op == FmaKHR) {
      const Expr product = builder_.exact(FMul, type, {a, b});
      return sum_for_rounding(builder_, product, operand(2)).value;
    }
    if (op == FMul || !truncates()) return builder_.exact(op, type, {a, b}).value;
    return sum_for_rounding(builder_, a, op == FSub ? builder_.exact(FNegate, type, {b}) : b).value;
  }

  [[nodiscard]] bool truncates() const {
    const std::optional<Word> mode = instruction_.decoration(Decoration::FPRoundingMode);
    if (!mode) return builder_.modes.rounds_toward_zero;
    if (*mode > static_cast<Word>(spv::FPRoundingMode::RTZ))
      targets_.refuse(instruction_, instruction_.type(), "Vulkan has no rounding toward an infinity");
    return *mode == static_cast<Word>(spv::FPRoundingMode::RTZ);
  }

  Value rounded(Value real) {
    if (!real.type().is(Op::TypeMatrix)) return round_to_half(builder_, builder_.wrap(real), truncates()).value;
    Values columns;
    for (Word i = 0; i < real.type().length(); ++i) columns.push_back(rounded(builder_.extract(real, i)));
    return builder_.construct(real.type(), columns);
  }

  Value narrowed(Value wide, Type type) {
    if (wide.type() == type) return wide;
    if (type.is(Op::TypeStruct)) {
      const Value first = narrowed(builder_.extract(wide, 0), type.element(0));
      return builder_.construct(type, {first, narrowed(builder_.extract(wide, 1), type.element(1))});
    }
    if (!is_half(column_of(type))) return builder_.from_bits(builder_.wrap(wide), type);
    const bool is_from_byte = (instruction_.is(Op::ConvertSToF) || instruction_.is(Op::ConvertUToF)) &&
                              ir::Unary(instruction_).source().type().width() == 8;
    return builder_.from_floats(is_exact(instruction_) || is_from_byte ? wide : rounded(wide), type);
  }

  NarrowBuilder& builder_;
  const Targets& targets_;
  Instruction instruction_;
};

}  // namespace

Value lower_half_operation(NarrowBuilder& builder, Instruction instruction) {
  return computes_with_floats(instruction) ? HalfLowering(builder, instruction).lower() : Value();
}

}  // namespace hone::passes::narrow
