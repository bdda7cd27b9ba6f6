#include "spirv/floats.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace hone::spirv {

double decode_float(std::uint64_t bits, std::uint32_t width) {
  if (width == 64) return std::bit_cast<double>(bits);
  if (width == 32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<double>(bits & 1023);
  double magnitude = std::ldexp(exponent ? fraction + 1024 : fraction, std::max(exponent, 1) - 25);
  if (exponent == 31)
    magnitude = fraction == 0 ? std::numeric_limits<double>::infinity() : std::numeric_limits<double>::quiet_NaN();
  return bits >> 15 & 1 ? -magnitude : magnitude;
}

std::uint64_t encode_float(double value, std::uint32_t width) {
  if (width == 64) return std::bit_cast<std::uint64_t>(value);
  if (width == 32) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  const std::uint64_t sign = std::signbit(value) ? 0x8000 : 0;
  const double magnitude = std::fabs(value);
  if (!(magnitude < 65520)) return sign | (std::isnan(value) ? 0x7e00 : 0x7c00);
  // The significand's leading one, and any carry from rounding, add themselves to the exponent.
  const int exponent = magnitude < 0x1p-14 ? -14 : std::ilogb(magnitude);
  return sign | static_cast<std::uint64_t>(((exponent + 14) << 10) + std::lrint(std::ldexp(magnitude, 10 - exponent)));
}

}  // namespace hone::spirv
