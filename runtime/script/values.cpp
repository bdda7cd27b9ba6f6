#include "runtime/script/values.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

#include "spirv/floats.hpp"

namespace hone::script {
namespace {

static_assert(std::endian::native == std::endian::little);

// Rounds toward zero, as Amber does: the expectations of existing scripts depend on it.
std::uint64_t encode_half(float value) {
  const std::uint64_t nearest = spirv::encode_float(std::isnan(value) ? std::abs(value) : value, 16);
  const bool went_outward = std::abs(spirv::decode_float(nearest, 16)) > std::abs(value);
  return nearest - (went_outward && std::abs(value) < 65536);
}

// Of a whole number up to 2^64, which wraps.
std::uint64_t magnitude_bits(double whole) {
  return std::abs(whole) == 0x1p64 ? 0 : static_cast<std::uint64_t>(std::abs(whole));
}

// A fraction of zeros may follow the digits.
std::optional<std::uint64_t> parse_magnitude(std::string_view text) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  const char* const last = text.data() + text.size();
  std::uint64_t magnitude = 0;
  const auto [end, error] = std::from_chars(text.data() + (is_hex ? 2 : 0), last, magnitude, is_hex ? 16 : 10);
  const bool is_whole = std::all_of(end, last, [](char letter) { return letter == '.' || letter == '0'; });
  return error == std::errc() && is_whole ? std::optional(magnitude) : std::nullopt;
}

}  // namespace

Number Number::integer(std::uint64_t magnitude, bool is_negative) {
  Number number = static_cast<double>(magnitude);
  number.rest = static_cast<int>(magnitude - magnitude_bits(number.nearest));
  if (is_negative) {
    number.nearest = -number.nearest;
    number.rest = -number.rest;
  }
  return number;
}

std::optional<Number> parse_number(std::string_view text) {
  const std::string terminated(text);
  char* end = nullptr;
  const double real = std::strtod(terminated.c_str(), &end);
  if (text.empty() || end != terminated.data() + text.size()) return std::nullopt;
  const std::optional<std::uint64_t> magnitude = parse_magnitude(text);
  return magnitude ? Number::integer(*magnitude, std::signbit(real)) : real;
}

std::uint64_t encode(const Field& field, Number number) {
  const double real = number.nearest;
  if (field.is_float()) {
    if (field.bits == 64) return std::bit_cast<std::uint64_t>(real);
    if (field.bits == 32) return std::bit_cast<std::uint32_t>(static_cast<float>(real));
    return encode_half(static_cast<float>(real));
  }
  const Number lowest = -std::ldexp(1.0, field.bits - 1);
  if (!(number >= lowest && number <= Number::integer(field.mask(), false)) || real != std::trunc(real)) {
    throw std::invalid_argument(describe(real, 17) + " is not an integer of " + std::to_string(field.bits) + " bits");
  }
  return ((real < 0 ? 0 - magnitude_bits(real) : magnitude_bits(real)) + number.rest) & field.mask();
}

Number decode(const Field& field, std::uint64_t bits) {
  const bool is_negative = field.is_signed_integer() && bits >> (field.bits - 1) & 1;
  if (!field.is_float()) return Number::integer((is_negative ? 0 - bits : bits) & field.mask(), is_negative);
  if (field.bits >= 16) return spirv::decode_float(bits, field.bits);
  // The unsigned floats of 10 and 11 bits are halves without the sign and the lowest bits.
  return spirv::decode_float(bits << (15 - field.bits), 16);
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
  return number < 0 ? "-" + std::to_string((0 - bits) & field.mask()) : std::to_string(bits);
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
