#include "runtime/script/values.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <stdexcept>

#include "spirv/floats.hpp"

namespace hone::script {
namespace {

static_assert(std::numeric_limits<Number>::digits >= 64);
static_assert(std::endian::native == std::endian::little);

// Rounds toward zero, as Amber does: the expectations of existing scripts depend on it.
std::uint64_t encode_half(float value) {
  const std::uint64_t nearest = spirv::encode_float(std::isnan(value) ? std::abs(value) : value, 16);
  const bool went_outward = std::abs(spirv::decode_float(nearest, 16)) > std::abs(value);
  return nearest - (went_outward && std::abs(value) < 65536);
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
