// No GPU divides integers in hardware. The less that is unknown about the operands, the shorter the code can be.
#include "passes/opt/ranges/division.hpp"

#include <bit>

namespace hone::passes {
namespace {

using namespace ir;

// GPUs multiply operands of up to 24 bits at full speed.
constexpr std::uint64_t fast_factor = 1 << 24;

class Division {
 public:
  Division(Builder& builder, Binary original, const Ranges& ranges)
      : builder_(builder),
        original_(original),
        type_(original.type()),
        dividend_(ranges.of(original.left())),
        divisor_(ranges.of(original.right())),
        is_quotient_(original.is(Op::UDiv) || original.is(Op::SDiv)),
        is_signed_(!original.is(Op::UDiv) && !original.is(Op::UMod)) {}

  Value simplify(Goal goal) {
    const std::uint32_t width = type_.width();
    const bool by_power = divisor_.is_single() && std::has_single_bit(divisor_.min);
    if (is_signed_ && !divisor_.is_non_negative(width)) return {};
    if (by_power && (original_.is(Op::SMod) || !is_signed_ || dividend_.is_non_negative(width)))
      return is_quotient_ ? apply(Op::ShiftRightLogical, original_.left(), std::countr_zero(divisor_.min))
                          : apply(Op::BitwiseAnd, original_.left(), divisor_.min - 1);
    if (is_signed_ && !dividend_.is_non_negative(width))
      return by_power && is_quotient_ && divisor_.min > 1 && goal == Goal::speed ? shift_towards_zero() : Value();
    if (!is_quotient_ && dividend_.max < divisor_.min) return builder_.bitcast(type_, original_.left());
    if (goal == Goal::size) return {};
    if (const Value product = by_small_multiplier()) return product;
    const bool fits_a_word = std::max(dividend_.max, divisor_.max) <= low_bits(32);
    if (width == 64 && fits_a_word) return in_unsigned(32);
    return is_signed_ ? in_unsigned(width) : Value();
  }

 private:
  Value apply(Op op, Value value, std::uint64_t constant) {
    return builder_.compute(op, type_, {value, builder_.module.constant(type_, constant)});
  }

  // A shift rounds down, so a negative dividend first gains one less than the divisor.
  Value shift_towards_zero() {
    const std::uint32_t width = type_.width();
    const int shift = std::countr_zero(divisor_.min);
    const Value dividend = original_.left();
    const Value sign = shift == 1 ? dividend : apply(Op::ShiftRightArithmetic, dividend, width - 1);
    const Value biased =
        builder_.compute(Op::IAdd, type_, {dividend, apply(Op::ShiftRightLogical, sign, width - shift)});
    return apply(Op::ShiftRightArithmetic, biased, shift);
  }

  // With m = ceil(2^s / d), x * m >> s is x / d for as long as x times the excess of m * d stays below 2^s.
  Value by_small_multiplier() {
    if (type_.width() != 32 || !divisor_.is_single() || divisor_.min == 0 || dividend_.max >= fast_factor) return {};
    for (std::uint32_t shift = 1; shift < 32; ++shift) {
      const std::uint64_t scale = 1ULL << shift;
      const std::uint64_t multiplier = (scale + divisor_.min - 1) / divisor_.min;
      if (multiplier >= fast_factor || multiplier * dividend_.max > low_bits(32)) break;
      if ((multiplier * divisor_.min - scale) * dividend_.max >= scale) continue;
      const Value quotient = apply(Op::ShiftRightLogical, apply(Op::IMul, original_.left(), multiplier), shift);
      if (is_quotient_) return quotient;
      return builder_.compute(Op::ISub, type_, {original_.left(), apply(Op::IMul, quotient, divisor_.min)});
    }
    return {};
  }

  Value in_unsigned(std::uint32_t width) {
    Module& module = builder_.module;
    const auto convert = [&](Value value, std::uint32_t to) {
      const Type type = module.vector_type(module.int_type(to, false), type_.components());
      return value.type().width() == to ? builder_.bitcast(type, value) : builder_.compute(Op::UConvert, type, {value});
    };
    const Value left = convert(original_.left(), width);
    const Value right = convert(original_.right(), width);
    const Value result = builder_.binary(is_quotient_ ? Op::UDiv : Op::UMod, left, right);
    return builder_.bitcast(type_, convert(result, type_.width()));
  }

  Builder& builder_;
  Binary original_;
  Type type_;
  Range dividend_;
  Range divisor_;
  bool is_quotient_;
  bool is_signed_;
};

}  // namespace

Value simplify_division(Builder& builder, Instruction instruction, const Ranges& ranges, Goal goal) {
  switch (instruction.op()) {
    case Op::UDiv:
    case Op::SDiv:
    case Op::UMod:
    case Op::SRem:
    case Op::SMod: return Division(builder, Binary(instruction), ranges).simplify(goal);
    default: return {};
  }
}

}  // namespace hone::passes
