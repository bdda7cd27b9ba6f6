#include "runtime/script/values.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <stdexcept>

namespace hone::script {
namespace {

static_assert(std::numeric_limits<Number>::digits >= 64);
static_assert(std::endian::native == std::endian::little);

// Half floats and the unsigned 10- and 11-bit ones all have five exponent bits.
constexpr int small_exponent_bias = 15;
constexpr std::uint64_t small_exponent_mask = 31;

double decode_small_float(std::uint64_t bits, int mantissa_bits) {
  const std::uint64_t one = std::uint64_t{1} << mantissa_bits;
  const std::uint64_t mantissa = bits & (one - 1);
  const auto exponent = static_cast<int>(bits >> mantissa_bits & small_exponent_mask);
  const double sign = bits >> (mantissa_bits + 5) & 1 ? -1 : 1;
  if (exponent == small_exponent_mask) return mantissa ? NAN : sign * INFINITY;
  return sign * std::ldexp(static_cast<double>(exponent ? one + mantissa : mantissa),
                           std::max(exponent, 1) - small_exponent_bias - mantissa_bits);
}

// Rounds toward zero, as Amber does: the expectations of existing scripts depend on it.
std::uint64_t encode_half(float value) {
  constexpr std::uint64_t infinity = 0x7c00;
  if (std::isnan(value)) return 0x7e00;
  const std::uint64_t sign = std::signbit(value) ? 0x8000 : 0;
  if (std::abs(value) >= 65536) return sign | infinity;
  const int exponent = std::max(std::ilogb(value), 1 - small_exponent_bias);
  // The leading one adds to the exponent field.
  const auto significand = static_cast<std::uint64_t>(std::ldexp(std::abs(value), 10 - exponent));
  return sign | ((static_cast<std::uint64_t>(exponent + small_exponent_bias - 1) << 10) + significand);
}

}  // namespace

std::optional<Number> parse_number(std::string_view text) {
  const std::string terminated(text);
  char* end = nullptr;
  const Number number = std::strtold(terminated.c_str(), &end);
  if (text.empty() || end != terminated.data() + text.size()) return std::nullopt;
  return number;
}

std::uint64_t encode(const Field& field, Number number) {
  if (field.is_float()) {
    if (field.bits == 64) return std::bit_cast<std::uint64_t>(static_cast<double>(number));
    if (field.bits == 32) return std::bit_cast<std::uint32_t>(static_cast<float>(number));
    return encode_half(static_cast<float>(number));
  }
  const Number lowest = -std::ldexp(Number{1}, field.bits - 1);
  if (!(number >= lowest && number <= static_cast<Number>(field.mask())) || number != std::trunc(number)) {
    throw std::invalid_argument(describe(static_cast<double>(number), 17) + " is not an integer of " +
                                std::to_string(field.bits) + " bits");
  }
  const auto magnitude = static_cast<std::uint64_t>(std::abs(number));
  return (number < 0 ? 0 - magnitude : magnitude) & field.mask();
}

Number decode(const Field& field, std::uint64_t bits) {
  if (field.is_signed_integer()) {
    return static_cast<Number>(static_cast<std::int64_t>(bits << (64 - field.bits)) >> (64 - field.bits));
  }
  if (!field.is_float()) return static_cast<Number>(bits);
  if (field.bits == 64) return std::bit_cast<double>(bits);
  if (field.bits == 32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  return decode_small_float(bits, field.bits - (field.numeric == Numeric::sfloat ? 6 : 5));
}

double normalize(const Field& field, std::uint64_t bits) {
  const auto value = static_cast<double>(decode(field, bits));
  const auto largest = static_cast<double>(field.is_signed_integer() ? field.mask() >> 1 : field.mask());
  switch (field.numeric) {
    case Numeric::unorm: return value / largest;
    case Numeric::snorm: return std::max(value / largest, -1.0);
    case Numeric::srgb: {
      const double encoded = value / largest;
      if (field.channel == 'A') return encoded;
      return encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
    }
    default: return value;
  }
}

std::string describe(const Field& field, std::uint64_t bits) {
  const Number number = decode(field, bits);
  if (field.is_float()) return describe(static_cast<double>(number), field.bits == 64 ? 17 : 9);
  return number < 0 ? std::to_string(static_cast<std::int64_t>(number)) : std::to_string(bits);
}

std::string describe(double number, int digits) {
  char text[32];
  std::snprintf(text, sizeof text, "%.*g", digits, number);
  return text;
}

std::uint64_t load(const Field& field, std::span<const std::byte> element) {
  const std::size_t first = field.bit_offset / 8;
  std::uint64_t bits = 0;
  std::memcpy(&bits, element.data() + first, field.end_byte() - first);
  return bits >> field.bit_offset % 8 & field.mask();
}

void store(const Field& field, std::uint64_t bits, std::span<std::byte> element) {
  std::memcpy(element.data() + field.bit_offset / 8, &bits, field.bits / 8);
}

}  // namespace hone::script
