#include "ir/analysis/range_arithmetic.hpp"

#include <bit>

namespace hone::ir {
namespace {

std::uint32_t trailing_zeros(Range range) { return std::countr_zero(range.possible_bits); }

Range multiple_of_power(std::uint32_t exponent, std::uint32_t width) {
  return {0, low_bits(width), low_bits(width) & ~low_bits(exponent)};
}

Range sum(Range a, Range b, std::uint32_t width) {
  Range result = multiple_of_power(std::min(trailing_zeros(a), trailing_zeros(b)), width);
  if (!(a.possible_bits & b.possible_bits)) result.possible_bits = a.possible_bits | b.possible_bits;
  return a.max <= result.max - b.max ? Range{a.min + b.min, a.max + b.max, result.possible_bits} : result;
}

Range difference(Range a, Range b, std::uint32_t width) {
  const Range result = multiple_of_power(std::min(trailing_zeros(a), trailing_zeros(b)), width);
  return a.min >= b.max ? Range{a.min - b.max, a.max - b.min, result.possible_bits} : result;
}

Range product(Range a, Range b, std::uint32_t width) {
  const Range result = multiple_of_power(trailing_zeros(a) + trailing_zeros(b), width);
  return b.max == 0 || a.max <= result.max / b.max ? Range{a.min * b.min, a.max * b.max, result.possible_bits} : result;
}

Range shifted_left(Range a, Range amount, std::uint32_t width) {
  if (amount.max >= width) return Range::any(width);
  Range result = product(a, {1ULL << amount.min, 1ULL << amount.max, ~0ULL << amount.min}, width);
  if (amount.is_single()) result.possible_bits &= a.possible_bits << amount.min;
  return result;
}

Range shifted_right(Range a, Range amount, std::uint32_t width) {
  if (amount.max >= width) return Range::any(width);
  return {a.min >> amount.max, a.max >> amount.min, amount.is_single() ? a.possible_bits >> amount.min : ~0ULL};
}

// What a signed operation is on values that are not negative.
Op unsigned_form(Op op) {
  switch (op) {
    case Op::SDiv: return Op::UDiv;
    case Op::SRem:
    case Op::SMod: return Op::UMod;
    case Op::GlslSMin: return Op::GlslUMin;
    case Op::GlslSMax: return Op::GlslUMax;
    case Op::ShiftRightArithmetic: return Op::ShiftRightLogical;
    default: return op;
  }
}

}  // namespace

Range either(Range a, Range b) {
  return {std::min(a.min, b.min), std::max(a.max, b.max), a.possible_bits | b.possible_bits};
}

Range tightened(Range range) {
  range.possible_bits &= low_bits(std::bit_width(range.max));
  range.max = std::min(range.max, range.possible_bits) & ~low_bits(trailing_zeros(range));
  range.min = std::min(range.min, range.max);
  return range;
}

Range range_of_binary(Op op, Range a, Range b, std::uint32_t width) {
  const std::uint64_t bits = a.possible_bits | b.possible_bits;
  if (a.is_non_negative(width) && b.is_non_negative(width)) op = unsigned_form(op);
  switch (op) {
    case Op::IAdd: return sum(a, b, width);
    case Op::ISub: return difference(a, b, width);
    case Op::IMul: return product(a, b, width);
    // Shaders do divide by zero, and then bound the result; those bounds must stay.
    case Op::UDiv: return b.min ? Range{a.min / b.max, a.max / b.min, ~0ULL} : Range::any(width);
    case Op::UMod: return b.min ? Range{0, std::min(a.max, b.max - 1), ~0ULL} : Range::any(width);
    case Op::SMod: return b.min && b.is_non_negative(width) ? Range{0, b.max - 1, ~0ULL} : Range::any(width);
    case Op::BitwiseAnd: return {0, std::min(a.max, b.max), a.possible_bits & b.possible_bits};
    case Op::BitwiseOr: return {std::max(a.min, b.min), bits, bits};
    case Op::BitwiseXor: return {0, bits, bits};
    case Op::ShiftLeftLogical: return shifted_left(a, b, width);
    case Op::ShiftRightLogical: return shifted_right(a, b, width);
    case Op::GlslUMin: return {std::min(a.min, b.min), std::min(a.max, b.max), bits};
    case Op::GlslUMax: return {std::max(a.min, b.min), std::max(a.max, b.max), bits};
    case Op::GlslSMax:
      if (!a.is_non_negative(width) && !b.is_non_negative(width)) return Range::any(width);
      return {a.is_non_negative(width) ? a.min : b.min, low_bits(width - 1), bits};
    default: return Range::any(width);
  }
}

}  // namespace hone::ir
