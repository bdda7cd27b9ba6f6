// The arithmetic that folding does by itself, so that it is the same on every host.
#include "ir/fold/elementary.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <random>

#include "ir/fold/wide.hpp"
#include "spirv/scalars.hpp"

namespace hone::ir::elementary {
namespace {

// The expected values are rounded from 150 decimal digits.
TEST(Elementary, GivesKnownValues) {
  EXPECT_EQ(sin(0x1.fffffep127), -0x1.0b33665089575p-1);
  EXPECT_EQ(cos(0x1p64), -0x1.ffdb7fa3fe34dp-1);
  EXPECT_EQ(sin(0x1.921fb6p1), -0x1.777a5cf72cec6p-24);
  EXPECT_EQ(cos(0x1.f37c8ap95), -0x1.bbdd52a58eafbp-30);  // very near a multiple of pi / 2
  EXPECT_EQ(exp(1), 0x1.5bf0a8b145769p+1);
  EXPECT_EQ(pow(0.75, 100.5), 0x1.38b885abb2ba8p-42);
  EXPECT_EQ(acos(-1), 0x1.921fb54442d18p+1);
  EXPECT_EQ(pow(4097, 2), 16785409);  // a tie between two floats
  for (int power = -149; power < 128; ++power) {
    EXPECT_EQ(exp2(power), std::ldexp(1.0, power));
    EXPECT_EQ(log2(std::ldexp(1.0, power)), power);
  }
}

// Within the error of a poor C library, and the same where only the sign and the kind of number matter.
bool agree(double own, double host) {
  if (std::isnan(host)) return std::isnan(own);
  if (std::signbit(own) != std::signbit(host)) return false;
  if (std::fabs(host) > 0x1p200 || std::fabs(host) < 0x1p-300)
    return static_cast<float>(own) == static_cast<float>(host);
  return std::fabs(own - host) <= std::fabs(host) * 0x1p-40;
}

std::vector<double> arguments() {
  std::vector<double> values = {0, 1, 2, 3, 0.5, 0x1p-149, 0x1.fffffep127, 0x1.fffffep-1, 0x1.000002p0, INFINITY, NAN};
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same cases each time
  for (int i = 0; i < 30; ++i) {
    values.push_back(std::bit_cast<float>(static_cast<std::uint32_t>(random() % 0x7f800000)));
    values.push_back(std::bit_cast<float>(static_cast<std::uint32_t>(0x3c000000 + random() % 0x7000000)));
  }
  for (const double value : std::vector(values)) values.push_back(-value);
  return values;
}

TEST(Elementary, AgreesWithTheHost) {
  using Function = double (*)(double);
  struct Case {
    Function own;
    Function host;
    double largest = INFINITY;  // some hosts reduce large angles badly
  };
  const Case cases[] = {{sin, std::sin, 1e3}, {cos, std::cos, 1e3}, {tan, std::tan, 1e3}, {asin, std::asin},
                        {acos, std::acos},    {atan, std::atan},    {sinh, std::sinh},    {cosh, std::cosh},
                        {tanh, std::tanh},    {asinh, std::asinh},  {acosh, std::acosh},  {atanh, std::atanh},
                        {exp, std::exp},      {exp2, std::exp2},    {log, std::log},      {log2, std::log2}};
  const std::vector<double> values = arguments();
  for (const double x : values) {
    for (const Case& c : cases)
      EXPECT_TRUE((std::isfinite(x) && std::fabs(x) > c.largest) || agree(c.own(x), c.host(x)))
          << "function " << &c - cases << " of " << x;
    for (const double y : values) {
      EXPECT_TRUE((x == 0 && y == 0) || agree(atan2(y, x), std::atan2(y, x))) << y << ", " << x;
      if (std::isfinite(y) && std::fabs(y) > 0x1p20) continue;  // some hosts square their way there, and lose bits
      EXPECT_TRUE(x < 0 || (x == 0 && y <= 0) || agree(pow(x, y), std::pow(x, y))) << x << ", " << y;
    }
  }
}

TEST(Elementary, FusesWithOneRounding) {
  EXPECT_EQ(fma(0x1.0000000000001p0, 1.5, -0x1p-300, 64), 0x1.8000000000001p0);
  EXPECT_EQ(fma(0x1.0000000000001p0, 0x1.0000000000001p0, -0x1.0000000000002p0, 64), 0x1p-104);
  EXPECT_EQ(fma(0x1.0000000000001p-537, 0x1.fffffffffffffp-539, 0, 64), 0x1p-1074);
  EXPECT_EQ(fma(0x1.8p1023, 2, -0x1.8p1023, 64), 0x1.8p1023);
  EXPECT_EQ(static_cast<float>(fma(0x1.000002p0, 1.5, -0x1p-100, 32)), 0x1.800002p0F);
  EXPECT_TRUE(std::signbit(fma(-0.0, 1, -0.0, 32)));
}

TEST(Wide, MultipliesAndDivides) {
  constexpr std::uint64_t ones = ~0ULL;
  EXPECT_EQ(product_high(ones, ones), ones - 1);
  EXPECT_EQ(product_high(0x9e3779b97f4a7c15, 0xd1342543de82ef95), 0x814b84ad213b5d2cU);
  EXPECT_EQ(shifted_quotient(1, 3), 0x5555555555555555U);
  EXPECT_EQ(shifted_quotient(ones - 1, ones), ones - 1);
  const Int128 lowest = Int128::extend(1ULL << 63, 64, true);
  EXPECT_EQ(lowest * lowest, (Int128{1ULL << 62, 0}));
  EXPECT_EQ(lowest + lowest, (Int128{ones, 0}));
  EXPECT_TRUE(lowest.fits(64, true));
  EXPECT_FALSE((lowest - Int128{0, 1}).fits(64, true));
}

TEST(Scalars, ReadsFloatsWithoutTheHostsHelp) {
  const auto bits = [](const char* text) {
    return spirv::specialization_bits({0, text}, {spirv::ScalarType::floating, 32});
  };
  for (const char* text : {"2.5", "+2.50", "25e-1", ".25E+1", "250.e-2"}) EXPECT_EQ(bits(text), 0x40200000U) << text;
  EXPECT_EQ(bits("-0"), 0x80000000U);
  EXPECT_EQ(bits("1e-45"), 1U);
  EXPECT_EQ(bits("-Inf"), 0xff800000U);
  EXPECT_EQ(bits("nan"), 0x7fc00000U);
  for (const char* text : {"", ".", "1e", "1e+", "1e+-1", "1.2.3", "1,5", " 1", "--1", "1e39", "1e-50", "1f"})
    EXPECT_THROW(bits(text), std::invalid_argument) << text;
}

}  // namespace
}  // namespace hone::ir::elementary
