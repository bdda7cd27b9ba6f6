// Halves, floats and doubles. Where Vulkan leaves a device some freedom, 32-bit operations use it, so that a compiler
// which counts on more is noticed.
#include <algorithm>
#include <bit>
#include <cmath>
#include <stdexcept>
#include <string>

#include "tests/random/interpreter/lanes.hpp"

namespace hone::random::interpreter {
namespace {

using namespace spv;

constexpr std::uint64_t half_infinity = 0x7c00;

std::uint64_t half_magnitude(double value) {
  if (std::isnan(value)) return half_infinity | 0x200;
  if (value >= 0x1p16) return half_infinity;
  const int exponent = value < 0x1p-14 ? -14 : std::ilogb(value);
  return ((exponent + 14) << 10) + std::lrint(std::ldexp(value, 10 - exponent));
}

// One step further from zero than the nearest float, unless that is exact.
std::uint64_t estimate(double value, std::uint32_t width) {
  const Lane nearest = Lane::of_real(value, width);
  return nearest.bits + (width == 32 && std::isfinite(nearest.as_real()) && nearest.as_real() != value);
}

template <class Integer>
std::uint64_t from_integer(Integer value, std::uint32_t width) {
  return Lane::of_real(width == 32 ? static_cast<float>(value) : static_cast<double>(value), width).bits;
}

}  // namespace

Lane Lane::of_real(double value, std::uint32_t width) {
  if (width == 16) return of(std::uint64_t{std::signbit(value)} << 15 | half_magnitude(std::abs(value)), 16);
  return of(width == 32 ? std::bit_cast<std::uint32_t>(static_cast<float>(value)) : std::bit_cast<std::uint64_t>(value),
            width);
}

double Lane::as_real() const {
  if (width == 64) return std::bit_cast<double>(bits);
  if (width != 16) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<double>(bits & 0x3ff);
  const double magnitude = exponent == 31  ? (fraction != 0 ? NAN : INFINITY)
                           : exponent == 0 ? std::ldexp(fraction, -24)
                                           : std::ldexp(fraction + 1024, exponent - 25);
  return bits >> 15 ? -magnitude : magnitude;
}

Bits evaluate_floats(std::uint32_t op, std::uint32_t width, Lane a, Lane b, Lane c) {
  const double x = a.as_real();
  const double y = b.as_real();
  const double z = c.as_real();
  const auto rounded = [&](double value) { return Lane::of_real(value, width).bits; };
  const auto narrowed = [&](double value) { return Lane::of_real(value, width).as_real(); };
  const double range = std::ldexp(1.0, static_cast<int>(width));
  constexpr std::uint32_t glsl = first_extended_op;
  switch (op) {
    case OpConvertFToU: return x > -1 && x < range ? static_cast<std::uint64_t>(x) : Bits();
    case OpConvertFToS: return x >= -range / 2 && x < range / 2 ? static_cast<std::int64_t>(x) : Bits();
    case OpConvertUToF:
      // SwiftShader converts the top bit apart, and so rounds twice.
      if (a.width == 32 && a.bits >> 31) return rounded(narrowed(static_cast<double>(a.bits - (1U << 31))) + 0x1p31);
      return from_integer(a.bits, width);
    case OpConvertSToF: return from_integer(a.as_signed(), width);
    case OpFConvert: return rounded(x);
    case OpFNegate: return rounded(-x);
    case OpFAdd: return rounded(x + y);
    case OpFSub: return rounded(x - y);
    case OpFMul:
    case OpVectorTimesScalar:
    case OpMatrixTimesScalar: return rounded(x * y);
    case OpFDiv: return estimate(x / y, width);
    case OpFMod: return rounded(x - y * std::floor(x / y));
    case OpIsNan: return std::isnan(x);
    case OpIsInf: return std::isinf(x);
    case OpFOrdEqual: return x == y;
    case OpFOrdNotEqual: return x < y || x > y;
    case OpFOrdLessThan: return x < y;
    case OpFOrdLessThanEqual: return x <= y;
    case OpFOrdGreaterThan: return x > y;
    case OpFOrdGreaterThanEqual: return x >= y;
    case OpFUnordEqual: return !(x < y || x > y);
    case OpFUnordNotEqual: return x != y;
    case OpFUnordLessThan: return !(x >= y);
    case OpFUnordLessThanEqual: return !(x > y);
    case OpFUnordGreaterThan: return !(x <= y);
    case OpFUnordGreaterThanEqual: return !(x < y);
    case glsl + GLSLstd450RoundEven: return rounded(std::nearbyint(x));
    case glsl + GLSLstd450Round: return rounded(width == 32 ? std::round(x) : std::nearbyint(x));
    case glsl + GLSLstd450Trunc: return rounded(std::trunc(x));
    case glsl + GLSLstd450Floor: return rounded(std::floor(x));
    case glsl + GLSLstd450Ceil: return rounded(std::ceil(x));
    case glsl + GLSLstd450Fract: return rounded(x - std::floor(x));
    case glsl + GLSLstd450FAbs: return rounded(std::abs(x));
    case glsl + GLSLstd450FSign: return rounded((x > 0) - (x < 0));
    case glsl + GLSLstd450FMin:
    case glsl + GLSLstd450NMin: return rounded(std::fmin(x, y));
    case glsl + GLSLstd450FMax:
    case glsl + GLSLstd450NMax: return rounded(std::fmax(x, y));
    case glsl + GLSLstd450FClamp: return y <= z ? rounded(std::clamp(x, y, z)) : Bits();
    case glsl + GLSLstd450FMix: return rounded(narrowed(x * narrowed(1 - z)) + narrowed(y * z));
    case glsl + GLSLstd450Step: return rounded(y < x ? 0 : 1);
    case glsl + GLSLstd450Fma: return rounded(width == 32 ? narrowed(x * y) + z : std::fma(x, y, z));
    case glsl + GLSLstd450Ldexp:
      return rounded(std::ldexp(x, static_cast<int>(std::clamp<std::int64_t>(b.as_signed(), -4096, 4096))));
    case glsl + GLSLstd450Sqrt: return estimate(std::sqrt(x), width);
    case glsl + GLSLstd450InverseSqrt: return estimate(1 / std::sqrt(x), width);
    case glsl + GLSLstd450Sin: return estimate(std::sin(x), width);
    case glsl + GLSLstd450Exp: return estimate(std::exp(x), width);
    case glsl + GLSLstd450Exp2: return estimate(std::exp2(x), width);
    case glsl + GLSLstd450Log2: return estimate(std::log2(x), width);
    case glsl + GLSLstd450Pow: return x > 0 ? estimate(std::pow(x, y), width) : Bits();
    default:
      throw std::runtime_error(std::string("the interpreter lacks ") +
                               (op < glsl ? "opcode " : "extended instruction ") + std::to_string(op % glsl));
  }
}

}  // namespace hone::random::interpreter
