// The interpreter's scalars and the arithmetic on them.
#pragma once

#include <spirv/unified1/GLSL.std.450.h>

#include <cstdint>
#include <optional>
#include <spirv/unified1/spirv.hpp>

namespace hone::random::interpreter {

struct Lane {
  std::uint64_t bits = 0;  // zero-extended
  std::uint32_t width = 0;
  bool is_defined = false;

  static Lane of(std::uint64_t bits, std::uint32_t width) { return {bits & ~0ULL >> (64 - width), width, true}; }
  // Rounds to nearest even.
  static Lane of_real(double value, std::uint32_t width);
  [[nodiscard]] std::int64_t as_signed() const {
    return static_cast<std::int64_t>(bits << (64 - width)) >> (64 - width);
  }
  [[nodiscard]] double as_real() const;
};

// GLSL.std.450's instructions are numbered from here.
inline constexpr std::uint32_t first_extended_op = 1 << 16;

// One component of the result of an operation that works on each component alone.
Lane evaluate(std::uint32_t op, std::uint32_t width, Lane a, Lane b = {}, Lane c = {}, Lane d = {});

using Bits = std::optional<std::uint64_t>;  // absent where the result is undefined

// The part of evaluate() that takes or gives floats.
Bits evaluate_floats(std::uint32_t op, std::uint32_t width, Lane a, Lane b, Lane c);

}  // namespace hone::random::interpreter
