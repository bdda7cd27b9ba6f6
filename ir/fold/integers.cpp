// Folds integer and boolean operations.
#include <bit>

#include "ir/fold/fold.hpp"
#include "ir/fold/wide.hpp"

namespace hone::ir {
namespace {

using Bits = std::optional<std::uint64_t>;

Bits signed_division(Op op, std::int64_t a, std::int64_t b, std::uint32_t width) {
  if (b == 0 || (b == -1 && a == sign_extend(1ULL << (width - 1), width))) return {};
  if (op == Op::SDiv) return a / b;
  const std::int64_t remainder = a % b;
  return op == Op::SMod && remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
}

Bits bit_field(Op op, std::span<const Lanes> operands, std::uint32_t lane) {
  const std::uint32_t width = operands[0].width;
  const std::uint64_t offset = operands[operands.size() - 2][0];
  const std::uint64_t count = operands.back()[0];
  if (offset > width || count > width - offset) return {};
  const std::uint64_t base = operands[0][lane];
  if (count == 0) return op == Op::BitFieldInsert ? base : 0;
  const std::uint64_t mask = low_bits(count);
  if (op == Op::BitFieldInsert) return (base & ~(mask << offset)) | (operands[1][lane] & mask) << offset;
  return op == Op::BitFieldUExtract ? base >> offset & mask : sign_extend(base >> offset, count);
}

Bits evaluate_lane(Op op, std::span<const Lanes> operands, std::uint32_t lane) {
  const std::uint32_t width = operands[0].width;
  const Lanes& second = operands[operands.size() > 1 ? 1 : 0];
  const std::uint64_t a = operands[0][lane];
  const std::uint64_t b = second[lane];
  const std::uint64_t c = operands.back()[lane];
  const std::int64_t sa = sign_extend(a, width);
  const std::int64_t sb = sign_extend(b, width);
  const std::int64_t sc = sign_extend(c, width);
  switch (op) {
    case Op::UConvert: return a;
    case Op::SConvert: return sa;
    case Op::SNegate: return 0 - a;
    case Op::IAdd: return a + b;
    case Op::ISub: return a - b;
    case Op::IMul: return a * b;
    case Op::UDiv: return b ? Bits(a / b) : Bits();
    case Op::UMod: return b ? Bits(a % b) : Bits();
    case Op::SDiv:
    case Op::SRem:
    case Op::SMod: return signed_division(op, sa, sb, width);
    case Op::ShiftLeftLogical: return b < width ? Bits(a << b) : Bits();
    case Op::ShiftRightLogical: return b < width ? Bits(a >> b) : Bits();
    case Op::ShiftRightArithmetic: return b < width ? Bits(sa >> b) : Bits();
    case Op::LogicalAnd:
    case Op::BitwiseAnd: return a & b;
    case Op::LogicalOr:
    case Op::BitwiseOr: return a | b;
    case Op::BitwiseXor: return a ^ b;
    case Op::LogicalNot:
    case Op::Not: return ~a;
    case Op::BitFieldInsert:
    case Op::BitFieldSExtract:
    case Op::BitFieldUExtract: return bit_field(op, operands, lane);
    case Op::BitCount: return std::popcount(a);
    case Op::BitReverse: {
      std::uint64_t reversed = 0;
      for (std::uint32_t bit = 0; bit < width; ++bit) reversed = reversed << 1 | (a >> bit & 1);
      return reversed;
    }
    case Op::LogicalEqual:
    case Op::IEqual: return a == b;
    case Op::LogicalNotEqual:
    case Op::INotEqual: return a != b;
    case Op::UGreaterThan: return a > b;
    case Op::UGreaterThanEqual: return a >= b;
    case Op::ULessThan: return a < b;
    case Op::ULessThanEqual: return a <= b;
    case Op::SGreaterThan: return sa > sb;
    case Op::SGreaterThanEqual: return sa >= sb;
    case Op::SLessThan: return sa < sb;
    case Op::SLessThanEqual: return sa <= sb;
    case Op::GlslSAbs: return sa < 0 ? 0 - a : a;
    case Op::GlslSSign: return std::int64_t{(sa > 0) - (sa < 0)};
    case Op::GlslUMin: return std::min(a, b);
    case Op::GlslUMax: return std::max(a, b);
    case Op::GlslSMin: return std::min(sa, sb);
    case Op::GlslSMax: return std::max(sa, sb);
    case Op::GlslUClamp: return b <= c ? Bits(std::clamp(a, b, c)) : Bits();
    case Op::GlslSClamp: return sb <= sc ? Bits(std::clamp(sa, sb, sc)) : Bits();
    case Op::GlslFindILsb: return a ? std::countr_zero(a) : ~0ULL;
    case Op::GlslFindUMsb: return std::bit_width(a) - 1ULL;
    case Op::GlslFindSMsb: return std::bit_width(static_cast<std::uint64_t>(sa < 0 ? ~sa : sa)) - 1ULL;
    default: return {};
  }
}

// The low and high halves of a result twice as wide, or a result and its carry.
void evaluate_extended(Op op, const Lanes& left, const Lanes& right, Lanes& result) {
  const std::uint32_t width = result.width;
  for (std::uint32_t lane = 0; lane < result.count / 2; ++lane) {
    const Int128 a = Int128::extend(left[lane], width, op == Op::SMulExtended);
    const Int128 b = Int128::extend(right[lane], width, op == Op::SMulExtended);
    const Int128 wide = op == Op::IAddCarry ? a + b : op == Op::ISubBorrow ? a - b : a * b;
    const std::uint64_t above = width == 64 ? wide.high : wide.high << (64 - width) | wide.low >> width;
    result.bits[lane] = wide.low & low_bits(width);
    result.bits[result.count / 2 + lane] = above & low_bits(op == Op::ISubBorrow ? 1 : width);
  }
}

bool evaluate_dot(Op op, std::span<const Lanes> operands, Lanes& result) {
  const bool saturates = operands.size() == 3;
  const bool left_signed = op != Op::UDot && op != Op::UDotAccSat;
  const bool right_signed = op == Op::SDot || op == Op::SDotAccSat;
  const bool packed = operands[0].count == 1;
  const auto component = [&](const Lanes& vector, std::uint32_t i, bool is_signed) {
    return Int128::extend(packed ? vector[0] >> 8 * i : vector[i], packed ? 8 : vector.width, is_signed);
  };
  Int128 sum;
  for (std::uint32_t i = 0; i < (packed ? 4 : operands[0].count); ++i) {
    sum = sum + component(operands[0], i, left_signed) * component(operands[1], i, right_signed);
    // Only the last addition saturates; an earlier overflow is undefined.
    if (saturates && !sum.fits(result.width, left_signed)) return false;
  }
  if (saturates) {
    sum = sum + Int128::extend(operands[2][0], result.width, left_signed);
    const std::uint64_t highest = low_bits(result.width - left_signed);
    if (!sum.fits(result.width, left_signed)) sum.low = sum.high >> 63 ? ~highest : highest;
  }
  result.bits[0] = sum.low & low_bits(result.width);
  return true;
}

}  // namespace

bool evaluate_integer(Op op, std::span<const Lanes> operands, Lanes& result) {
  const std::span<const std::uint64_t> first(operands[0].bits.data(), operands[0].count);
  switch (op) {
    case Op::Any: result.bits[0] = std::ranges::count(first, 1U) != 0; return true;
    case Op::All: result.bits[0] = std::ranges::count(first, 0U) == 0; return true;
    case Op::IAddCarry:
    case Op::ISubBorrow:
    case Op::UMulExtended:
    case Op::SMulExtended: evaluate_extended(op, operands[0], operands[1], result); return true;
    case Op::SDot:
    case Op::UDot:
    case Op::SUDot:
    case Op::SDotAccSat:
    case Op::UDotAccSat:
    case Op::SUDotAccSat: return evaluate_dot(op, operands, result);
    case Op::VectorExtractDynamic:
      result.bits[0] = operands[0][static_cast<std::uint32_t>(operands[1][0])];
      return operands[1][0] < first.size();
    case Op::VectorInsertDynamic:
      for (std::uint32_t i = 0; i < result.count; ++i)
        result.bits[i] = i == operands[2][0] ? operands[1][0] : operands[0][i];
      return operands[2][0] < first.size();
    default:
      for (std::uint32_t lane = 0; lane < result.count; ++lane) {
        const Bits bits = evaluate_lane(op, operands, lane);
        if (!bits) return false;
        result.bits[lane] = *bits & low_bits(result.width);
      }
      return true;
  }
}

}  // namespace hone::ir
