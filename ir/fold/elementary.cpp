// Each function brings its argument near zero and sums a Taylor series. Of the C library it uses only what IEEE 754
// defines to the bit, such as sqrt, frexp and ldexp.
#include "ir/fold/elementary.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <numbers>

#include "ir/fold/double_double.hpp"

namespace hone::ir::elementary {
namespace {

using Real = DoubleDouble;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr Real half_pi(0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54);
constexpr Real ln2(0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56);
// The fraction of 2 / pi, 24 bits at a time.
constexpr double two_over_pi[] = {0xa2f983, 0x6e4e44, 0x1529fc, 0x2757d1, 0xf534dd, 0xc0db62,
                                  0x95993c, 0x439041, 0xfe5163, 0xabdebb, 0xc561b7};

// Where x^3 no longer shows beside x.
bool is_tiny(double x) { return std::fabs(x) < 0x1p-30; }

// x + square * x / 3 + square^2 * x / 5 + ..., for |x| <= 0.2: atanh where `square` is x^2, and atan where it is -x^2.
Real odd_series(Real x, Real square) {
  Real sum = 0;
  for (int n = 35; n > 0; n -= 2) sum = Real(1) / n + square * sum;
  return x * sum;
}

// An angle as quarters * pi / 2 + rest.
struct Angle {
  unsigned quarters = 0;
  Real rest = 0;
};

// Multiplies by 2 / pi a piece at a time, so that whole turns drop out exactly (Payne and Hanek).
Angle reduce(double x) {
  if (std::fabs(x) < 0.75) return {0, x};
  if (!(std::fabs(x) < 0x1p128)) return {0, not_a_number};
  double quarters = 0;
  Real fraction = 0;
  for (const double piece : two_over_pi) {
    x *= 0x1p-24;
    const double part = x * piece;
    fraction = fraction + (part - 4 * std::nearbyint(part / 4));
    const double whole = std::nearbyint(fraction.high);
    quarters += whole;
    fraction = fraction - whole;
  }
  return {static_cast<unsigned>(static_cast<int>(quarters)), fraction * half_pi};
}

Real sine(Angle angle) {
  const bool is_cosine = angle.quarters & 1;
  const Real square = angle.rest * angle.rest;
  Real sum = 1;
  for (int n = is_cosine ? 24 : 25; n > 1; n -= 2) sum = 1 - sum * square / (n * (n - 1));
  if (!is_cosine) sum = sum * angle.rest;
  return angle.quarters & 2 ? -sum : sum;
}

Real cosine(Angle angle) { return sine({angle.quarters + 1, angle.rest}); }

// The angle of a point with finite coordinates that are not negative.
Real first_quadrant(Real y, Real x) {
  if (y.high > x.high) return half_pi - first_quadrant(x, y);
  Real tangent = y / x;
  for (int halving = 0; halving < 2; ++halving) tangent = tangent / (1 + square_root(1 + tangent * tangent));
  return 4 * odd_series(tangent, -(tangent * tangent));
}

Real upper_half(Real y, Real x) {
  return std::signbit(x.high) ? 2 * half_pi - first_quadrant(y, -x) : first_quadrant(y, x);
}

Real other_side(double x) { return square_root(1 - exact_product(x, x)); }

// Far outside the range of floats, it gives infinity or zero.
Real exponential(Real x) {
  if (!(std::fabs(x.high) < 600)) return x.high < 0 ? 0 : x.high * infinity;
  const double power = std::nearbyint(x.high / ln2.high);
  const Real rest = x - ln2 * power;
  Real sum = 1;
  for (int n = 20; n > 0; --n) sum = 1 + sum * rest / n;
  return sum * std::ldexp(1.0, static_cast<int>(power));
}

// Of a finite, positive number.
Real logarithm(Real x) {
  int power = 0;
  if (std::frexp(x.high, &power) < std::numbers::sqrt2 / 2) --power;
  const Real near_one(std::ldexp(x.high, -power), std::ldexp(x.low, -power));
  const Real ratio = (near_one - 1) / (near_one + 1);
  return ln2 * power + 2 * odd_series(ratio, ratio * ratio);
}

bool has_finite_logarithm(double x) { return x > 0 && x < infinity; }
double special_logarithm(double x) { return x == 0 ? -infinity : x > 0 ? x : not_a_number; }

// The exact sum if it is a double, and otherwise the neighbour whose last bit is set. Rounding that to fewer bits
// rounds the exact sum.
double odd_sum(double a, double b) {
  const auto [nearest, rest] = exact_sum(a, b);
  if (rest == 0 || std::bit_cast<std::uint64_t>(nearest) & 1) return nearest;
  return std::nextafter(nearest, rest * infinity);
}

// Boldo and Melquiond's method, scaled so that the product is near 1. All three are finite, and no factor is zero.
double fma_of_doubles(double a, double b, double c) {
  int a_power = 0;
  int b_power = 0;
  int c_power = 0;
  const Real product = exact_product(std::frexp(a, &a_power), std::frexp(b, &b_power));
  const int power = a_power + b_power;
  const double c_fraction = std::frexp(c, &c_power);
  // Of two numbers this far apart, the smaller can only break a tie.
  constexpr int reach = 120;
  if (c != 0 && c_power - power > reach) return c;
  const Real sum = exact_sum(std::ldexp(c_fraction, std::max(c_power - power, -reach)), product.high);
  const auto [nearest, rest] = exact_sum(sum.high, odd_sum(sum.low, product.low));
  // A denormal result rounds a second time, which must not take what the first rounding made for a tie.
  const double result = std::ldexp(nearest, power);
  const bool is_tie =
      std::fabs(result) <= DBL_MIN && std::fabs(nearest - std::ldexp(result, -power)) == std::ldexp(1.0, -1075 - power);
  return is_tie && rest != 0 ? std::ldexp(std::nextafter(nearest, rest * infinity), power) : result;
}

}  // namespace

double sin(double x) { return is_tiny(x) ? x : sine(reduce(x)).high; }
double cos(double x) { return cosine(reduce(x)).high; }

double tan(double x) {
  const Angle angle = reduce(x);
  return is_tiny(x) ? x : (sine(angle) / cosine(angle)).high;
}

double asin(double x) { return std::copysign(first_quadrant(std::fabs(x), other_side(x)).high, x); }
double acos(double x) { return upper_half(other_side(x), x).high; }
double atan(double x) { return atan2(x, 1); }

double atan2(double y, double x) {
  if (std::isunordered(x, y)) return not_a_number;
  if (std::isinf(x) || std::isinf(y)) {
    x = std::copysign(std::isinf(x) ? 1.0 : 0.0, x);
    y = std::copysign(std::isinf(y) ? 1.0 : 0.0, y);
  }
  return std::copysign(upper_half(std::fabs(y), x).high, y);
}

double sinh(double x) {
  if (is_tiny(x)) return x;
  const Real grown = exponential(std::fabs(x));
  return std::copysign(std::isinf(grown.high) ? infinity : (grown - 1 / grown).high / 2, x);
}

double cosh(double x) {
  const Real grown = exponential(std::fabs(x));
  return std::isinf(grown.high) ? infinity : (grown + 1 / grown).high / 2;
}

double tanh(double x) {
  if (is_tiny(x)) return x;
  const Real shrunk = exponential(-2 * std::fabs(x));
  return std::copysign(((1 - shrunk) / (1 + shrunk)).high, x);
}

double asinh(double x) {
  if (is_tiny(x) || !std::isfinite(x)) return x;
  return std::copysign(logarithm(std::fabs(x) + square_root(exact_product(x, x) + 1)).high, x);
}

double acosh(double x) {
  if (!(x >= 1)) return not_a_number;
  return std::isinf(x) ? x : logarithm(x + square_root(exact_product(x, x) - 1)).high;
}

double atanh(double x) {
  if (!(std::fabs(x) < 1)) return std::fabs(x) == 1 ? x * infinity : not_a_number;
  return is_tiny(x) ? x : logarithm(exact_sum(1, x) / exact_sum(1, -x)).high / 2;
}

double exp(double x) { return exponential(x).high; }
double exp2(double x) { return exponential(std::isinf(x) ? x : ln2 * x).high; }
double log(double x) { return has_finite_logarithm(x) ? logarithm(x).high : special_logarithm(x); }
double log2(double x) { return has_finite_logarithm(x) ? (logarithm(x) / ln2).high : special_logarithm(x); }

double pow(double x, double y) {
  if (x == 1 || y == 0) return 1;
  if (x == 0 && std::fmod(y, 2) == 1) return x;
  return exponential(has_finite_logarithm(x) && std::isfinite(y) ? logarithm(x) * y : log(x) * y).high;
}

double fma(double a, double b, double c, std::uint32_t width) {
  if (!std::isfinite(a) || !std::isfinite(b) || a == 0 || b == 0) return a * b + c;
  if (!std::isfinite(c)) return c;
  return width == 64 ? fma_of_doubles(a, b, c) : odd_sum(a * b, c);
}

}  // namespace hone::ir::elementary
