// A number as the sum of two doubles, which holds about 104 bits (Dekker's arithmetic). Magnitudes must stay well
// inside the range of a double, and the compiler must fuse no multiply and add.
#pragma once

#include <cfloat>
#include <cmath>

namespace hone::ir {

static_assert(FLT_EVAL_METHOD == 0, "each operation must round once: on 32-bit x86, use SSE2");

struct DoubleDouble {
  constexpr DoubleDouble(double nearest, double rest = 0) : high(nearest), low(rest) {}

  double high;
  double low;
};

inline DoubleDouble exact_sum(double a, double b) {
  const double sum = a + b;
  const double from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

inline DoubleDouble exact_product(double a, double b) {
  // Halves of 26 bits, whose products are exact.
  const auto halves = [](double whole) {
    const double scaled = whole * (0x1p27 + 1);
    const double top = scaled - (scaled - whole);
    return DoubleDouble(top, whole - top);
  };
  const DoubleDouble x = halves(a);
  const DoubleDouble y = halves(b);
  return {a * b, x.high * y.high - a * b + x.high * y.low + x.low * y.high + x.low * y.low};
}

inline DoubleDouble operator-(DoubleDouble a) { return {-a.high, -a.low}; }

inline DoubleDouble operator+(DoubleDouble a, DoubleDouble b) {
  const DoubleDouble highs = exact_sum(a.high, b.high);
  const DoubleDouble lows = exact_sum(a.low, b.low);
  const DoubleDouble most = exact_sum(highs.high, highs.low + lows.high);
  return exact_sum(most.high, most.low + lows.low);
}

inline DoubleDouble operator-(DoubleDouble a, DoubleDouble b) { return a + -b; }

inline DoubleDouble operator*(DoubleDouble a, DoubleDouble b) {
  const DoubleDouble highs = exact_product(a.high, b.high);
  return exact_sum(highs.high, highs.low + (a.high * b.low + a.low * b.high));
}

inline DoubleDouble operator/(DoubleDouble a, DoubleDouble b) {
  const double estimate = a.high / b.high;
  return exact_sum(estimate, (a - b * estimate).high / b.high);
}

inline DoubleDouble square_root(DoubleDouble a) {
  const double estimate = std::sqrt(a.high);
  if (estimate == 0) return estimate;
  return exact_sum(estimate, (a - exact_product(estimate, estimate)).high / (2 * estimate));
}

}  // namespace hone::ir
