// 128-bit integers, which not every compiler has.
#pragma once

#include <cstdint>

namespace hone::ir {

constexpr std::uint64_t product_high(std::uint64_t a, std::uint64_t b) {
  constexpr std::uint64_t word = 0xffffffff;
  const std::uint64_t first = (a >> 32) * (b & word) + ((a & word) * (b & word) >> 32);
  const std::uint64_t second = (a & word) * (b >> 32) + (first & word);
  return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
}

// high * 2^64 / divisor, where high < divisor.
constexpr std::uint64_t shifted_quotient(std::uint64_t high, std::uint64_t divisor) {
  std::uint64_t quotient = 0;
  for (int bit = 0; bit < 64; ++bit) {
    const bool fits = high >= divisor - high;
    high = 2 * high - (fits ? divisor : 0);
    quotient = quotient << 1 | fits;
  }
  return quotient;
}

// In two's complement. Its arithmetic wraps.
struct Int128 {
  std::uint64_t high = 0;
  std::uint64_t low = 0;

  // The low `width` bits of `bits`.
  static constexpr Int128 extend(std::uint64_t bits, std::uint32_t width, bool is_signed) {
    const std::uint64_t fill = is_signed && (bits >> (width - 1) & 1) ? ~0ULL : 0;
    const std::uint64_t mask = ~0ULL >> (64 - width);
    return {fill, (bits & mask) | (fill & ~mask)};
  }
  [[nodiscard]] constexpr bool fits(std::uint32_t width, bool is_signed) const {
    return *this == extend(low, width, is_signed);
  }

  constexpr bool operator==(const Int128&) const = default;
  constexpr Int128 operator+(Int128 b) const { return {high + b.high + (low + b.low < low), low + b.low}; }
  constexpr Int128 operator-(Int128 b) const { return {high - b.high - (low < b.low), low - b.low}; }
  constexpr Int128 operator*(Int128 b) const {
    return {product_high(low, b.low) + high * b.low + low * b.high, low * b.low};
  }
};

}  // namespace hone::ir
