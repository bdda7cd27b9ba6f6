// The interpreter's scalars and the arithmetic on them.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <spirv/unified1/spirv.hpp>

namespace hone::random {

struct Lane {
  std::uint64_t bits = 0;  // zero-extended
  std::uint32_t width = 0;
  bool is_defined = false;

  static Lane of(std::uint64_t bits, std::uint32_t width) { return {bits & ~0ULL >> (64 - width), width, true}; }
  static Lane of(float value) { return of(std::bit_cast<std::uint32_t>(value), 32); }
  [[nodiscard]] std::int64_t as_signed() const {
    return static_cast<std::int64_t>(bits << (64 - width)) >> (64 - width);
  }
  [[nodiscard]] float as_float() const { return std::bit_cast<float>(static_cast<std::uint32_t>(bits)); }
};

// GLSL.std.450's instructions are numbered from here.
inline constexpr std::uint32_t first_extended_op = 1 << 16;

// One component of the result of an operation that works on each component alone.
Lane evaluate(std::uint32_t op, std::uint32_t width, Lane a, Lane b = {}, Lane c = {}, Lane d = {});

}  // namespace hone::random
