#include "tests/random/interpreter/lanes.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>

namespace hone::random::interpreter {
namespace {

using namespace spv;

Bits extended(std::uint32_t op, std::uint32_t width, Lane a, Lane b, Lane c) {
  switch (op) {
    case GLSLstd450SAbs: return a.as_signed() < 0 ? -a.bits : a.bits;
    case GLSLstd450SSign: return a.as_signed() < 0 ? ~0ULL : a.bits != 0;
    case GLSLstd450UMin: return std::min(a.bits, b.bits);
    case GLSLstd450UMax: return std::max(a.bits, b.bits);
    case GLSLstd450SMin: return std::min(a.as_signed(), b.as_signed());
    case GLSLstd450SMax: return std::max(a.as_signed(), b.as_signed());
    case GLSLstd450UClamp: return b.bits <= c.bits ? std::clamp(a.bits, b.bits, c.bits) : Bits();
    case GLSLstd450SClamp:
      return b.as_signed() <= c.as_signed() ? std::clamp(a.as_signed(), b.as_signed(), c.as_signed()) : Bits();
    case GLSLstd450FindILsb: return a.bits ? std::countr_zero(a.bits) : -1;
    case GLSLstd450FindUMsb: return 63 - std::countl_zero(a.bits);
    case GLSLstd450FindSMsb: return 63 - std::countl_zero<std::uint64_t>(a.as_signed() ^ a.as_signed() >> 63);
    default: return evaluate_floats(first_extended_op + op, width, a, b, c);
  }
}

Bits divide(std::uint32_t op, Lane a, Lane b) {
  const bool is_signed = op != OpUDiv && op != OpUMod;
  if (!b.is_defined || b.bits == 0 || (is_signed && b.as_signed() == -1 && a.bits == 1ULL << (a.width - 1)))
    throw std::runtime_error("a division by zero or an undefined value, or one that overflows");
  if (!is_signed) return op == OpUDiv ? a.bits / b.bits : a.bits % b.bits;
  if (op == OpSDiv) return a.as_signed() / b.as_signed();
  // Vulkan leaves remainders of negative numbers undefined.
  return a.as_signed() < 0 || b.as_signed() < 0 ? Bits() : a.bits % b.bits;
}

Bits bit_field(std::uint32_t op, Lane base, Lane insert, std::uint64_t offset, std::uint64_t count) {
  if (offset + count > base.width) return {};
  if (count == 0) return op == OpBitFieldInsert ? base.bits : 0;
  const Lane field = Lane::of(base.bits >> offset, count);
  if (op == OpBitFieldInsert) return base.bits ^ (field.bits ^ Lane::of(insert.bits, count).bits) << offset;
  return op == OpBitFieldUExtract ? field.bits : field.as_signed();
}

Bits core(std::uint32_t op, std::uint32_t width, Lane a, Lane b, Lane c, Lane d) {
  switch (op) {
    case OpUConvert: return a.bits;
    case OpSConvert: return a.as_signed();
    case OpSNegate: return -a.bits;
    case OpIAdd: return a.bits + b.bits;
    case OpISub: return a.bits - b.bits;
    case OpIMul: return a.bits * b.bits;
    case OpShiftLeftLogical: return b.bits < width ? a.bits << b.bits : Bits();
    case OpShiftRightLogical: return b.bits < width ? a.bits >> b.bits : Bits();
    case OpShiftRightArithmetic: return b.bits < width ? a.as_signed() >> b.bits : Bits();
    case OpBitwiseOr:
    case OpLogicalOr: return a.bits | b.bits;
    case OpBitwiseAnd:
    case OpLogicalAnd: return a.bits & b.bits;
    case OpBitwiseXor: return a.bits ^ b.bits;
    case OpNot:
    case OpLogicalNot: return ~a.bits;
    case OpBitCount: return std::popcount(a.bits);
    case OpBitReverse: {
      std::uint64_t reversed = 0;
      for (std::uint32_t i = 0; i < width; ++i) reversed = reversed << 1 | (a.bits >> i & 1);
      return reversed;
    }
    case OpBitFieldInsert: return bit_field(op, a, b, c.bits, d.bits);
    case OpBitFieldSExtract:
    case OpBitFieldUExtract: return bit_field(op, a, {}, b.bits, c.bits);
    case OpIEqual:
    case OpLogicalEqual: return a.bits == b.bits;
    case OpINotEqual:
    case OpLogicalNotEqual: return a.bits != b.bits;
    case OpULessThan: return a.bits < b.bits;
    case OpULessThanEqual: return a.bits <= b.bits;
    case OpUGreaterThan: return a.bits > b.bits;
    case OpUGreaterThanEqual: return a.bits >= b.bits;
    case OpSLessThan: return a.as_signed() < b.as_signed();
    case OpSLessThanEqual: return a.as_signed() <= b.as_signed();
    case OpSGreaterThan: return a.as_signed() > b.as_signed();
    case OpSGreaterThanEqual: return a.as_signed() >= b.as_signed();
    default: return evaluate_floats(op, width, a, b, c);
  }
}

}  // namespace

Lane evaluate(std::uint32_t op, std::uint32_t width, Lane a, Lane b, Lane c, Lane d) {
  const Lane undefined{0, width, false};
  if (op == OpSelect) return !a.is_defined ? undefined : a.bits ? b : c;
  // One operand may settle the result, whatever the other is.
  for (const Lane lane : {a, b})
    if (lane.is_defined && ((op == OpLogicalAnd && !lane.bits) || (op == OpLogicalOr && lane.bits))) return lane;
  const bool divides = op == OpUDiv || op == OpSDiv || op == OpUMod || op == OpSRem || op == OpSMod;
  const Bits divided = divides ? divide(op, a, b) : Bits();
  for (const Lane lane : {a, b, c, d})
    if (lane.width != 0 && !lane.is_defined) return undefined;
  const Bits bits = divides                   ? divided
                    : op >= first_extended_op ? extended(op - first_extended_op, width, a, b, c)
                                              : core(op, width, a, b, c, d);
  return bits ? Lane::of(*bits, width) : undefined;
}

}  // namespace hone::random::interpreter
