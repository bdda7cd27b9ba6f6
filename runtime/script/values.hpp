// Numbers as scripts write them and as memory holds them.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace hone::script {

enum class Numeric : std::uint8_t { uint, sint, unorm, snorm, uscaled, sscaled, srgb, ufloat, sfloat };

// One scalar within an element.
struct Field {
  std::uint32_t bit_offset = 0;
  std::uint8_t bits = 0;
  Numeric numeric = Numeric::uint;
  char channel = 0;  // R, G, B, A, D or S in a Vulkan format

  [[nodiscard]] bool is_float() const { return numeric == Numeric::sfloat || numeric == Numeric::ufloat; }
  [[nodiscard]] bool is_signed_integer() const {
    return numeric == Numeric::sint || numeric == Numeric::snorm || numeric == Numeric::sscaled;
  }
  [[nodiscard]] std::uint64_t mask() const { return ~std::uint64_t{0} >> (64 - bits); }
  [[nodiscard]] std::size_t end_byte() const { return (bit_offset + bits + 7) / 8; }
  bool operator==(const Field&) const = default;
};

// Any double or any 64-bit integer, exactly.
struct Number {
  Number(double real = 0) : nearest(real) {}
  static Number integer(std::uint64_t magnitude, bool is_negative);

  explicit operator double() const { return nearest; }
  friend double operator-(Number a, Number b) { return (a.nearest - b.nearest) + (a.rest - b.rest); }
  std::partial_ordering operator<=>(const Number&) const = default;

  double nearest;
  int rest = 0;  // what an integer has beyond the nearest double
};

// Decimal, hexadecimal, floating-point, "inf" or "nan".
[[nodiscard]] std::optional<Number> parse_number(std::string_view text);

// Normalized fields take their stored integers. An integer may be given as signed or as unsigned; one that fits
// neither way is a std::invalid_argument.
[[nodiscard]] std::uint64_t encode(const Field& field, Number number);
[[nodiscard]] Number decode(const Field& field, std::uint64_t bits);
// The value that a shader reads from an image.
[[nodiscard]] double normalize(const Field& field, std::uint64_t bits);
[[nodiscard]] std::string describe(const Field& field, std::uint64_t bits);
[[nodiscard]] std::string describe(double number, int digits = 6);

[[nodiscard]] std::uint64_t load(const Field& field, std::span<const std::byte> element);
// For fields of whole bytes.
void store(const Field& field, std::uint64_t bits, std::span<std::byte> element);

}  // namespace hone::script
