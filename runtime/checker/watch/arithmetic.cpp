// Lets the host make the choices that Vulkan leaves open in arithmetic.
//
//   c = a / b    =>    c = (a * noise) / (b * noise)
//                      c = is_moderate(c) ? c : junk
//
// The noise goes on the operands rather than on the result, which also shows cancellation inside a sum or a product
// of matrices.
#include <algorithm>
#include <cmath>

#include "ir/memory.hpp"
#include "ir/pass.hpp"
#include "runtime/checker/watch/watcher.hpp"

namespace hone::checker {
namespace {

using namespace ir;

bool is_among(Op op, std::initializer_list<Op> ops) { return std::ranges::count(ops, op) != 0; }

bool is_trigonometric(Op op) {
  return is_among(op, {Op::GlslSin, Op::GlslCos, Op::GlslTan, Op::GlslAsin, Op::GlslAcos, Op::GlslAtan, Op::GlslAtan2});
}

// Its error does not shrink with its result.
bool has_absolute_error(Op op) {
  return is_trigonometric(op) || is_among(op, {Op::GlslLog, Op::GlslLog2, Op::GlslSinh, Op::GlslTanh, Op::GlslAsinh,
                                               Op::GlslAcosh, Op::GlslAtanh});
}

// It can make an infinity or a NaN of moderate operands.
bool has_poles(Op op) {
  return has_absolute_error(op) ||
         is_among(op, {Op::FDiv, Op::FRem, Op::FMod, Op::GlslCosh, Op::GlslPow, Op::GlslExp, Op::GlslExp2, Op::GlslSqrt,
                       Op::GlslInverseSqrt, Op::GlslLdexp, Op::GlslNormalize, Op::GlslRefract, Op::GlslSmoothStep});
}

bool rounds_to_half(Op op) { return op == Op::GlslPackHalf2x16 || op == Op::QuantizeToF16; }

bool rounds(Op op) {
  return has_poles(op) || rounds_to_half(op) ||
         is_among(op, {Op::FAdd,
                       Op::FSub,
                       Op::FMul,
                       Op::VectorTimesScalar,
                       Op::MatrixTimesScalar,
                       Op::VectorTimesMatrix,
                       Op::MatrixTimesVector,
                       Op::MatrixTimesMatrix,
                       Op::OuterProduct,
                       Op::Dot,
                       Op::FConvert,
                       Op::GlslRound,
                       Op::GlslRadians,
                       Op::GlslDegrees,
                       Op::GlslDeterminant,
                       Op::GlslMatrixInverse,
                       Op::GlslFMix,
                       Op::GlslFma,
                       Op::GlslLength,
                       Op::GlslDistance,
                       Op::GlslCross,
                       Op::GlslFaceForward,
                       Op::GlslReflect,
                       Op::GlslPackSnorm4x8,
                       Op::GlslPackUnorm4x8,
                       Op::GlslPackSnorm2x16,
                       Op::GlslPackUnorm2x16});
}

bool is_derivative(Op op) {
  return is_among(op, {Op::DPdx, Op::DPdy, Op::Fwidth, Op::DPdxFine, Op::DPdyFine, Op::FwidthFine, Op::DPdxCoarse,
                       Op::DPdyCoarse, Op::FwidthCoarse});
}

// A scalar or a vector with which the module may compute.
bool is_numeric(Type type) {
  return type && (type.scalar().is_int() || type.scalar().is_float()) && type.is_plain_data();
}
bool is_real(Type type) { return is_numeric(type) && type.scalar().is_float(); }

bool can_be_junk(Type type) {
  constexpr Word most_scalars = 256;
  if (type.scalar_count() > most_scalars || !type.is_plain_data()) return false;
  if (type.scalar().is_bool() || is_numeric(type)) return true;
  for (Word i = 0; i < type.length(); ++i) {
    if (!can_be_junk(type.element(i))) return false;
  }
  return type.length() != 0;
}

// Edits one instruction.
class Varier {
 public:
  Varier(Watcher& watcher, Builder& builder, Instruction instruction)
      : watcher_(watcher), builder_(builder), instruction_(instruction) {}

  void run() {
    replace_undefined_operands();
    if (is_among(op_, {Op::FOrdEqual, Op::FUnordEqual, Op::FOrdNotEqual, Op::FUnordNotEqual})) blur_equality();
    if (rounds(op_)) instruction_.map_operands([&](Value operand) { return with_noise(operand); });
    if (!is_numeric(type_) || instruction_.is(Op::Phi) || is_only_for_its_store(instruction_)) return;

    const Id first_new = module_.bound();
    builder_.cursor = Cursor::after(instruction_);
    Value result = with_own_error();
    for (Value is_undefined : {outside_domain(), is_extreme(), shows_sign_of_zero()}) {
      if (!is_undefined || is_undefined.splat_bits() == 0) continue;
      if (is_undefined.type().is_vector() && is_undefined.type().components() != type_.components()) {
        is_undefined = builder_.compute(Op::Any, module_.bool_type(), {is_undefined});
      }
      result = builder_.select(is_undefined, watcher_.junk(builder_, type_, Undefined::arithmetic), result);
    }
    if (result != instruction_) replace_older_uses(builder_, instruction_, result, first_new);
  }

 private:
  [[nodiscard]] Value operand(Word index) const { return instruction_.operand(index); }
  Value real(Value like, double value) {
    return module_.constant(like.type(), encode_float(value, like.type().width()));
  }
  Value is(Op comparison, Value value, double bound) {
    const bool is_float = value.type().scalar().is_float();
    return builder_.compare(comparison, value,
                            is_float ? real(value, bound) : module_.constant(value.type(), static_cast<Word>(bound)));
  }
  Value either(Value a, Value b) { return builder_.binary(Op::LogicalOr, a, b); }
  Value both(Value a, Value b) { return builder_.binary(Op::LogicalAnd, a, b); }
  Value magnitude(Value value) { return builder_.unary(Op::GlslFAbs, value); }
  // Around 0 rather than 1.
  Value error(Value like, bool is_coarse) {
    return builder_.binary(Op::FSub, watcher_.noise(builder_, like.type(), is_coarse), real(like, 1));
  }

  void replace_undefined_operands() {
    instruction_.for_each_use([&](Use use) {
      if (!use.value().is_undefined() || !can_be_junk(use.value().type())) return;
      Builder place(
          module_, instruction_.is(Op::Phi) || is_terminator(op_) ? Cursor::before_exit(use.place()) : builder_.cursor);
      use.set(watcher_.junk(place, use.value().type(), Undefined::memory));
    });
  }

  Value with_noise(Value value) {
    if (value.type().is(Op::TypeMatrix)) {
      Values columns;
      for (Word i = 0; i < value.type().length(); ++i) columns.push_back(with_noise(builder_.extract(value, i)));
      return builder_.construct(value.type(), columns);
    }
    if (!is_real(value.type())) return value;
    const bool is_coarse = is_relaxed_ || rounds_to_half(op_) || type_.width() == 16;
    const bool narrows_double = value.type().width() == 64 && type_.width() == 32;
    return builder_.binary(Op::FMul, value, watcher_.noise(builder_, value.type(), is_coarse || narrows_double));
  }

  // Noise makes equal values unequal, but hardly ever the reverse.
  void blur_equality() {
    const Value a = operand(0);
    const Value b = operand(1);
    const Value reach = builder_.binary(Op::FMul, magnitude(a), error(a, a.has_flag(flag::relaxed_precision)));
    const Value is_near = builder_.compare(Op::FOrdLessThan, magnitude(builder_.binary(Op::FSub, a, b)), reach);
    instruction_.set_operand(1, builder_.select(is_near, a, b));
  }

  Value with_own_error() {
    const Value result = instruction_;
    if (!is_real(type_)) return result;
    if (has_absolute_error(op_)) return builder_.binary(Op::FAdd, result, error(result, is_trigonometric(op_)));
    // All invocations have the same noise, which would cancel between them.
    if (is_derivative(op_) || op_ == Op::GroupNonUniformFAdd) {
      const Value source = is_derivative(op_) ? operand(0) : GroupArithmetic(instruction_).value();
      return builder_.binary(Op::FAdd, result, builder_.binary(Op::FMul, source, error(source, is_relaxed_)));
    }
    // A device may round whatever has relaxed precision.
    return is_relaxed_ && !rounds(op_) ? with_noise(result) : result;
  }

  // These three give the condition under which the result is undefined, or null.

  Value outside_domain() {
    switch (op_) {
      case Op::ShiftLeftLogical:
      case Op::ShiftRightLogical:
      case Op::ShiftRightArithmetic: return is(Op::UGreaterThanEqual, operand(1), type_.width());
      case Op::UDiv:
      case Op::UMod:
      case Op::SDiv: return is(Op::IEqual, operand(1), 0);
      case Op::SRem:
      case Op::SMod: return either(is(Op::SLessThan, operand(0), 0), is(Op::SLessThanEqual, operand(1), 0));
      case Op::BitFieldSExtract:
      case Op::BitFieldUExtract: return leaves_word(operand(1), operand(2));
      case Op::BitFieldInsert: return leaves_word(operand(2), operand(3));
      case Op::ConvertFToU:
        return either(is(Op::FUnordLessThanEqual, operand(0), -1),
                      is(Op::FUnordGreaterThanEqual, operand(0), std::ldexp(1, type_.width())));
      case Op::ConvertFToS:
        return is(Op::FUnordGreaterThanEqual, magnitude(operand(0)), std::ldexp(0.5, type_.width()));
      case Op::GlslFClamp:
      case Op::GlslNClamp: return builder_.compare(Op::FOrdGreaterThan, operand(1), operand(2));
      case Op::GlslUClamp: return builder_.compare(Op::UGreaterThan, operand(1), operand(2));
      case Op::GlslSClamp: return builder_.compare(Op::SGreaterThan, operand(1), operand(2));
      case Op::GlslSmoothStep: return builder_.compare(Op::FOrdGreaterThanEqual, operand(0), operand(1));
      case Op::GlslPow:
        return either(is(Op::FOrdLessThan, operand(0), 0),
                      both(is(Op::FOrdEqual, operand(0), 0), is(Op::FOrdLessThanEqual, operand(1), 0)));
      case Op::GlslAtan2: return both(is(Op::FOrdEqual, operand(0), 0), is(Op::FOrdLessThanEqual, operand(1), 0));
      case Op::GlslSqrt:
      case Op::GlslInverseSqrt:
      case Op::GlslLog:
      case Op::GlslLog2: return is(Op::FOrdLessThan, operand(0), 0);
      case Op::GlslAsin:
      case Op::GlslAcos: return is(Op::FOrdGreaterThan, magnitude(operand(0)), 1);
      case Op::GroupNonUniformBroadcast:
      case Op::GroupNonUniformShuffle:
      case Op::GroupNonUniformShuffleXor:
      case Op::GroupNonUniformShuffleUp:
      case Op::GroupNonUniformShuffleDown: return watcher_.settings.can_ballot ? reads_idle_invocation() : Value();
      default: return is_derivative(op_) && watcher_.settings.can_count_quads ? quad_has_diverged() : Value();
    }
  }

  // Vulkan promises nothing about infinities and NaNs, and huge values soon become such.
  Value is_extreme() {
    if (!is_real(type_)) return {};
    const bool is_half = type_.width() == 16 || op_ == Op::GlslUnpackHalf2x16 || op_ == Op::QuantizeToF16;
    const bool is_from_bits = is_among(op_, {Op::Bitcast, Op::GlslUnpackHalf2x16}) && !operand(0).is_constant();
    if (!has_poles(op_) && !is_from_bits && !(is_half && rounds(op_))) return {};
    return is(Op::FUnordGreaterThan, magnitude(instruction_), is_half ? 65504 : type_.width() == 32 ? 1e18 : 1e150);
  }

  // A zero may have either sign, and a denormal may be flushed. Only its bits tell.
  Value shows_sign_of_zero() {
    if (!is_among(op_, {Op::Bitcast, Op::GlslPackHalf2x16}) || !is_real(operand(0).type())) return {};
    const Value source = operand(0);
    const bool is_half = op_ == Op::GlslPackHalf2x16 || source.type().width() == 16;
    const Value is_noisy = is(Op::INotEqual, watcher_.setting(builder_, offsetof(WatchBlock, is_noisy)), 0);
    return both(is(Op::FOrdLessThan, magnitude(source), is_half ? 0x1p-14 : 0x1p-126),
                splat(builder_, is_noisy, source.type().components()));
  }

  Value leaves_word(Value offset, Value count) {
    const Word width = type_.width();
    const Value is_either_large = either(is(Op::UGreaterThan, offset, width), is(Op::UGreaterThan, count, width));
    if (offset.type().width() != count.type().width()) return is_either_large;
    return either(is_either_large, is(Op::UGreaterThan, builder_.binary(Op::IAdd, offset, count), width));
  }

  // One that is inactive, or past the end of the subgroup.
  Value reads_idle_invocation() {
    module_.add_capability(Capability::GroupNonUniformBallot);
    const Type word = module_.uint_type();
    const Type mask = module_.vector_type(word, 4);
    const Value scope = operand(0);
    Value source = operand(2);
    source =
        source.type().width() == 32 ? builder_.bitcast(word, source) : builder_.compute(Op::UConvert, word, {source});
    if (op_ != Op::GroupNonUniformBroadcast && op_ != Op::GroupNonUniformShuffle) {
      const Value own =
          builder_.emit(Op::GroupNonUniformBallotBitCount, word,
                        {scope, Literal(spv::GroupOperation::ExclusiveScan), module_.constant(mask, ~0U)});
      const Op step = op_ == Op::GroupNonUniformShuffleXor  ? Op::BitwiseXor
                      : op_ == Op::GroupNonUniformShuffleUp ? Op::ISub
                                                            : Op::IAdd;
      source = builder_.binary(step, own, source);
    }
    const auto masked = [&](Value value, Word bits) {
      return builder_.binary(Op::BitwiseAnd, value, module_.uint_constant(bits));
    };
    const Value active = builder_.emit(Op::GroupNonUniformBallot, mask, {scope, module_.bool_constant(true)});
    const Value part = masked(builder_.binary(Op::ShiftRightLogical, source, module_.uint_constant(5)), 3);
    const Value bits = builder_.compute(Op::VectorExtractDynamic, word, {active, part});
    const Value bit = masked(builder_.binary(Op::ShiftRightLogical, bits, masked(source, 31)), 1);
    return either(is(Op::UGreaterThanEqual, source, 128), is(Op::IEqual, bit, 0));
  }

  Value quad_has_diverged() {
    constexpr Word spirv_1_3 = 0x10300;
    module_.version = std::max(module_.version, spirv_1_3);
    module_.add_capability(Capability::GroupNonUniformClustered);
    const Operands count_in_quad{module_.uint_constant(static_cast<Word>(spv::Scope::Subgroup)),
                                 Literal(spv::GroupOperation::ClusteredReduce), module_.uint_constant(1),
                                 module_.uint_constant(4)};
    return is(Op::INotEqual, builder_.emit(Op::GroupNonUniformIAdd, module_.uint_type(), count_in_quad), 4);
  }

  Watcher& watcher_;
  Builder& builder_;
  const Instruction instruction_;
  Module& module_ = watcher_.module;
  const Op op_ = instruction_.op();
  const Type type_ = instruction_.type();
  const bool is_relaxed_ = instruction_.has_flag(flag::relaxed_precision);
};

}  // namespace

void vary_arithmetic(Watcher& watcher) {
  watcher.for_each_instruction([&](Builder& builder, Instruction instruction) {
    if (!instruction.is_variable()) Varier(watcher, builder, instruction).run();
  });
}

}  // namespace hone::checker
