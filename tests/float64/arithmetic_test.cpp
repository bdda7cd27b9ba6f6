// Every operation on doubles, on the device, against the host's arithmetic. The device needs no 64-bit type.
#include <cfenv>
#include <cmath>
#include <random>
#include <sstream>

#include "tests/float64/support.hpp"
#include "tests/int64/kernel.hpp"

namespace hone::test {
namespace {

constexpr std::size_t group_size = 64;
constexpr U64 sign_bit = 1ULL << 63;
constexpr U64 fraction_mask = (1ULL << 52) - 1;
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

// Each result is given as a double. A NaN stands for any NaN, and nothing for what SPIR-V leaves undefined.
using Expected = std::optional<double>;
struct Operation {
  const char* glsl;
  Expected (*host)(double a, double b, double c);
};
#define OPERATION(glsl, ...)                                                                    \
  Operation {                                                                                   \
    glsl, []([[maybe_unused]] double a, [[maybe_unused]] double b, [[maybe_unused]] double c) { \
      return Expected(__VA_ARGS__);                                                             \
    }                                                                                           \
  }

Expected when(bool is_defined, double result) { return is_defined ? Expected(result) : std::nullopt; }
std::uint32_t low(double a) { return static_cast<std::uint32_t>(bits_of(a)); }
std::int32_t high(double a) { return static_cast<std::int32_t>(bits_of(a) >> 32); }
double least(double a, double b) {
  return a == b ? double_of(bits_of(a) | bits_of(b)) : std::isnan(a) || b < a ? b : a;
}
double most(double a, double b) { return -least(-a, -b); }
int power_of(double a) {
  int power = 0;
  std::frexp(a, &power);
  return power;
}
double smooth_step(double a, double b, double c) {
  const double t = least(most((c - a) / (b - a), 0), 1);
  return t * t * (3 - 2 * t);
}

// Those that round come first.
constexpr std::size_t rounding_count = 10;
const Operation operations[] = {
    OPERATION("a / b", a / b),
    OPERATION("sqrt(a)", std::sqrt(a)),
    OPERATION("a + b", a + b),
    OPERATION("a - b", a - b),
    OPERATION("a * b", a* b),
    OPERATION("fma(a, b, c)", std::fma(a, b, c)),
    OPERATION("ldexp(a, high(b) >> 19)", std::ldexp(a, high(b) >> 19)),
    OPERATION("double(float(a))", static_cast<float>(a)),
    OPERATION("double(doubleBitsToInt64(a))", static_cast<double>(static_cast<I64>(bits_of(a)))),
    OPERATION("double(doubleBitsToUint64(a) >> (low(b) & 63))", static_cast<double>(bits_of(a) >> (low(b) & 63))),

    OPERATION("double(intBitsToFloat(high(a)))", std::bit_cast<float>(high(a))),
    OPERATION("double(int(low(a)) >> (low(b) & 31))", static_cast<std::int32_t>(low(a)) >> (low(b) & 31)),
    OPERATION("double(low(a) >> (low(b) & 31))", low(a) >> (low(b) & 31)),
    OPERATION("double(int(a))", when(a > -0x1p31 - 1 && a < 0x1p31, std::trunc(a) + 0.0)),
    OPERATION("double(uint(a))", when(a > -1 && a < 0x1p32, std::trunc(a) + 0.0)),
    OPERATION("double(int64_t(a))", when(a >= -0x1p63 && a < 0x1p63, std::trunc(a) + 0.0)),
    OPERATION("double(uint64_t(a))", when(a > -1 && a < 0x1p64, std::trunc(a) + 0.0)),
    OPERATION("-a", -a),
    OPERATION("abs(a)", std::fabs(a)),
    OPERATION("sign(a)", when(!std::isnan(a), a == 0 ? a : std::copysign(1, a))),
    OPERATION("floor(a)", std::floor(a)),
    OPERATION("ceil(a)", std::ceil(a)),
    OPERATION("trunc(a)", std::trunc(a)),
    OPERATION("round(a)", std::nearbyint(a)),
    OPERATION("roundEven(a)", std::nearbyint(a)),
    OPERATION("fract(a)", a - std::floor(a)),
    OPERATION("mod(a, b)", a - b * std::floor(a / b)),
    OPERATION("remainder(a, b)", a - b * std::trunc(a / b)),
    OPERATION("inversesqrt(a)", 1 / std::sqrt(a)),
    OPERATION("modf(a, whole)", std::modf(a, &b)),
    OPERATION("(modf(a, whole), whole)", std::trunc(a)),
    OPERATION("frexp(a, power)", std::ldexp(a, -power_of(a))),
    OPERATION("(frexp(a, power), double(power))", when(std::isfinite(a), power_of(a))),
    OPERATION("min(a, b)", least(a, b)),
    OPERATION("max(a, b)", most(a, b)),
    OPERATION("clamp(a, b, c)", when(b <= c, least(most(a, b), c))),
    OPERATION("number_min(a, b)", least(a, b)),
    OPERATION("number_max(a, b)", most(a, b)),
    OPERATION("number_clamp(a, b, c)", when(b <= c, least(most(a, b), c))),
    OPERATION("mix(a, b, c)", a * (1 - c) + b * c),
    OPERATION("mix(a, b, low(c) > 99)", low(c) > 99 ? b : a),
    OPERATION("step(a, b)", b < a ? 0 : 1),
    OPERATION("smoothstep(a, b, c)", when(a < b, smooth_step(a, b, c))),
    OPERATION("truths(isnan(a), isinf(a), a == b, a != b)", std::isnan(a) + 2 * std::isinf(a) + (a == b ? 4 : 8)),
    OPERATION("truths(a < b, a > b, a <= b, a >= b)", (a < b) + 2 * (a > b) + 4 * (a <= b) + 8 * (a >= b)),
    OPERATION("truths(not_at_least(a, b), not_at_most(a, b), not_above(a, b), not_below(a, b))",
              !(a >= b) + 2 * !(a <= b) + 4 * !(a > b) + 8 * !(a < b)),
    OPERATION("truths(differ(a, b), do_not_differ(a, b), false, false)", a<b || a> b ? 1 : 2),
};

const std::string declarations = R"(#extension GL_EXT_spirv_intrinsics : require
  spirv_instruction(id = 140) double remainder(double a, double b);
  spirv_instruction(id = 181) bool do_not_differ(double a, double b);
  spirv_instruction(id = 182) bool differ(double a, double b);
  spirv_instruction(id = 185) bool not_at_least(double a, double b);
  spirv_instruction(id = 187) bool not_at_most(double a, double b);
  spirv_instruction(id = 189) bool not_above(double a, double b);
  spirv_instruction(id = 191) bool not_below(double a, double b);
  spirv_instruction(set = "GLSL.std.450", id = 79) double number_min(double a, double b);
  spirv_instruction(set = "GLSL.std.450", id = 80) double number_max(double a, double b);
  spirv_instruction(set = "GLSL.std.450", id = 81) double number_clamp(double a, double b, double c);
  uint low(double a) { return unpackDouble2x32(a).x; }
  int high(double a) { return int(unpackDouble2x32(a).y); }
  double truths(bool a, bool b, bool c, bool d) { return double(int(a) + 2 * int(b) + 4 * int(c) + 8 * int(d)); }
)";

// Each invocation has three operands, and then room for its results.
std::string kernel_for(std::span<const Operation> chosen, const std::string& modes = {}) {
  std::string text = declarations + modes + R"(
    layout(local_size_x = 64) in;
    layout(binding = 0) buffer Data { double data[]; };
    void main() {
      uint at = gl_GlobalInvocationID.x * )" +
                     std::to_string(3 + chosen.size()) + R"(;
      double a = data[at], b = data[at + 1], c = data[at + 2], whole;
      int power;
  )";
  for (std::size_t i = 0; i < chosen.size(); ++i)
    text += "data[at + " + std::to_string(3 + i) + "] = " + chosen[i].glsl + ";\n";
  return glsl(text + "}");
}

std::vector<U64> edge_values() {
  std::vector<U64> values{0, 1, 2, 3, 0x80000000, 0x100000000, bits_of(infinity), bits_of(infinity) + 1};
  for (const double number : {0x1p-1023, 0x1p-1022, 0x1p-537, 0x1p-150, 0x1p-149, 0x1p-126,       0x1p-53,
                              0.5,       1.0,       1.5,      2.0,      2.5,      0x1p31,         0x1p32,
                              0x1p51,    0x1p52,    0x1p53,   0x1p63,   0x1p64,   0x1.ffffffp127, 0x1p512})
    for (const int offset : {-1, 0, 1}) values.push_back(bits_of(number) + offset);
  for (const double number : {0.1, 3.0, 0x1p1023, std::numeric_limits<double>::max(), not_a_number})
    values.push_back(bits_of(number));
  for (const U64 value : std::vector(values)) values.push_back(value | sign_bit);
  return values;
}

class Seeded {
 public:
  // Long runs of ones and zeros make carries, ties and exact results.
  U64 fraction() {
    const auto run = [&] { return ~U64{0} >> random_() % 64; };
    const U64 first_run = run();
    const U64 patterns[] = {random_(), random_(), first_run ^ run(), ~run(), random_() & ~run(), random_() | run()};
    return patterns[random_() % std::size(patterns)] & fraction_mask;
  }
  double with_field(I64 field) {
    return double_of((random_() & sign_bit) | std::clamp<I64>(field, 0, 2046) << 52 | fraction());
  }
  I64 near(I64 middle, I64 reach) { return middle + static_cast<I64>(random_() % (2 * reach + 1)) - reach; }
  double nudged(double number) { return double_of(bits_of(number) + near(0, 2)); }

  Case next() {
    const I64 fields[] = {near(1023, 1023), near(1023, 70), near(0, 30), near(2046, 30), near(897, 30), near(1150, 3)};
    const I64 field = fields[random_() % std::size(fields)];
    // Sums that cancel, and products and quotients at both ends of the range.
    const I64 others[] = {near(1023, 1023),       near(field, 2),         near(field, 60),       near(1023, 60),
                          near(1023 - field, 60), near(1023 + field, 60), near(3069 - field, 2), near(field - 1023, 2)};
    double a = with_field(field);
    double b = with_field(others[random_() % std::size(others)]);
    const U64 kind = random_() % 16;
    if (kind == 0) b = nudged(-a);
    if (kind == 1) a = nudged(b * b);
    if (kind == 2) a = nudged(b * with_field(1023));
    const double addends[] = {nudged(-(a * b)), with_field(near(bits_of(a * b) >> 52 & 2047, 110)), with_field(field)};
    return {bits_of(a), bits_of(b), bits_of(addends[random_() % std::size(addends)])};
  }

 private:
  std::mt19937_64 random_{754};  // NOLINT(bugprone-random-generator-seed): runs must repeat
};

// All pairs of edge values, all triples of the strangest, and `seeded_count` more.
std::vector<Case> make_cases(std::size_t seeded_count) {
  const std::vector<U64> edges = edge_values();
  std::vector<Case> cases;
  for (const U64 a : edges)
    for (const U64 b : edges) cases.push_back({a, b, edges[cases.size() * 7 % (edges.size() - 1)]});
  const std::array strangest{0.0, -0.0, 1.0, -1.0, 0x1p-1074, -0x1p1023, infinity, -infinity, not_a_number};
  for (const double a : strangest)
    for (const double b : strangest)
      for (const double c : strangest) cases.push_back({bits_of(a), bits_of(b), bits_of(c)});
  Seeded seeded;
  for (std::size_t i = 0; i < seeded_count || cases.size() % group_size; ++i) cases.push_back(seeded.next());
  return cases;
}

// HONE_SEEDED_CASES asks for a longer run.
const std::vector<Case>& all_cases() {
  static const char* const count = std::getenv("HONE_SEEDED_CASES");
  static const std::vector<Case> cases = make_cases(count ? std::stoul(count) : 100'000);
  return cases;
}

CompileOptions lowering_both(OptimizationLevel level) {
  CompileOptions options = lowering_doubles(level);
  options.lower.emplace_back("int64");
  return options;
}

void expect_as_on_host(const Spirv& spirv, std::span<const Operation> chosen, const std::vector<Case>& cases,
                       int rounding = FE_TONEAREST) {
  const std::size_t stride = 3 + chosen.size();
  std::vector<U64> data(stride * cases.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    U64* const operands = &data[i * stride];
    operands[0] = cases[i].a;
    operands[1] = cases[i].b;
    operands[2] = cases[i].c;
  }
  data = run(spirv, data, {}, static_cast<std::uint32_t>(cases.size() / group_size));

  std::fesetround(rounding);
  for (std::size_t k = 0; k < chosen.size(); ++k) {
    const auto host = chosen[k].host;
    for (const double *at = reinterpret_cast<const double*>(data.data()), *end = at + data.size(); at < end;
         at += stride) {
      const Expected expected = host(at[0], at[1], at[2]);
      const double actual = at[3 + k];
      if (!expected || bits_of(*expected) == bits_of(actual) || (std::isnan(*expected) && std::isnan(actual))) continue;
      ADD_FAILURE() << std::hexfloat << chosen[k].glsl << " with a = " << at[0] << ", b = " << at[1]
                    << ", c = " << at[2] << " gives " << actual << " instead of " << *expected;
      break;
    }
  }
  std::fesetround(FE_TONEAREST);
}

FLOAT64_TEST(Float64Arithmetic, EveryScalarOperation) {
  const Spirv spirv = lowered(kernel_for(operations), lowering_both(OptimizationLevel::performance)).spirv;
  EXPECT_EQ(count_of(text_of(spirv), "OpLoopMerge") + count_of(text_of(spirv), "OpBranch"), 0);
  expect_as_on_host(spirv, operations, all_cases());
}

// Rounding toward zero and flushing are the lowered code's own doing, whatever the device supports.
FLOAT64_TEST(Float64Arithmetic, RoundingTowardZeroWithoutOptimization) {
  std::vector<Operation> chosen(operations, operations + rounding_count);
  std::erase_if(chosen, [](const Operation& operation) { return count_of(operation.glsl, "float("); });
  const std::string modes = "spirv_execution_mode(capabilities = [4468], 4463, 64);";
  const Spirv spirv = lowered(kernel_for(chosen, modes), lowering_both(OptimizationLevel::none)).spirv;
  EXPECT_EQ(count_of(text_of(spirv), "RoundingModeRTZ"), 0);
  expect_as_on_host(spirv, chosen, make_cases(10'000), FE_TOWARDZERO);
}

double flushed(double a) { return std::fpclassify(a) == FP_SUBNORMAL ? std::copysign(0, a) : a; }

FLOAT64_TEST(Float64Arithmetic, FlushingDenormals) {
  const Operation chosen[] = {OPERATION("a * b", flushed(flushed(a) * flushed(b))), OPERATION("-a", flushed(-a))};
  const std::string modes = "spirv_execution_mode(capabilities = [4465], 4460, 64);";
  expect_as_on_host(lowered(kernel_for(chosen, modes), lowering_doubles()).spirv, chosen, make_cases(0));
}

// Vulkan allows 2.5 ULP in a division and 2 in an inverse square root, of which the device may use up one half and one.
FLOAT64_TEST(Float64Arithmetic, EstimatesMayBeAsWrongAsVulkanAllows) {
  const auto chosen = std::span(operations).first(2);
  std::istringstream lines(
      text_of(lowered(kernel_for(chosen), lowering_doubles(OptimizationLevel::performance)).spirv));
  std::array<std::string, 2> texts;
  for (std::string line; std::getline(lines, line);) {
    const char* const error = count_of(line, "OpFDiv") ? "2" : count_of(line, "InverseSqrt") ? "1" : nullptr;
    const std::string name = line.substr(0, line.find(" = "));
    for (const bool is_up : {false, true}) {
      std::ostringstream moved;
      if (error)
        moved << name << "_exact" << line.substr(name.size()) << name << "_bits = OpBitcast %uint" << name << "_exact"
              << name << "_moved = " << (is_up ? "OpIAdd" : "OpISub") << " %uint" << name << "_bits %uint_" << error
              << name << " = OpBitcast %float" << name << "_moved";
      texts[is_up] += (error ? moved.str() : line) + "\n";
    }
  }
  for (const std::string& text : texts) {
    ASSERT_EQ(count_of(text, "_moved = "), 2);
    expect_as_on_host(unlowered(text), chosen, all_cases());
  }
}

// Small integers make the order of a sum irrelevant, and every product of matrices exact. Drivers take seconds to
// compile hundreds of routines, so the operands are constants, on which the lowering folds the same integer code.
FLOAT64_TEST(Float64Arithmetic, VectorsAndMatrices) {
  const std::string source = glsl(R"(
    layout(binding = 0) buffer Data { double results[]; };
    uint count = 0;
    void put(double x) { results[count++] = x; }
    void put(dvec2 x) { put(x.x); put(x.y); }
    void put(dvec3 x) { put(x.xy); put(x.z); }
    void main() {
      dvec3 u = dvec3(2, 3, -6), v = dvec3(-1, 5, -4), n = dvec3(0, 0, 1), ray = dvec3(0.25, 0.5, -0.75);
      dmat2x3 tall = dmat2x3(1, 2, 3, 4, 5, 6);
      dmat4 square = dmat4(1, 2, 0, 1, 3, 4, 1, 0, 0, 1, 1, 2, 2, 0, 1, 1);
      put(dot(u, v)); put(length(u)); put(length(v.x)); put(distance(u, v)); put(cross(u, v)); put(normalize(u));
      put(faceforward(u, v, n)); put(faceforward(u, -v, n)); put(reflect(u, n));
      put(refract(ray, n, 0.5lf)); put(refract(ray, n, 4.0lf)); put(u.xy * v.z);
      put(tall * u.xy); put(v * tall); put((tall * v.y)[1]); put((transpose(tall) * tall)[1]);
      put(outerProduct(u, v.xy)[1]); put(determinant(dmat2(square))); put(determinant(dmat3(square)));
      put(determinant(square)); put(inverse(dmat2(square))[1]);
      dmat4 inverted = inverse(square);
      for (int i = 0; i < 4; ++i) { put(inverted[i].xy); put(inverted[i].zw); }
    })");
  const std::vector<double> square{1, 2, 0, 1, 3, 4, 1, 0, 0, 1, 1, 2, 2, 0, 1, 1};
  const double k = 1 - 0.25 * (1 - 0.75 * 0.75);
  // clang-format off
  const std::vector<double> expected{
      37, 7, 1, std::sqrt(17.0), 18, 14, 13, 2 / 7.0, 3 / 7.0, -6 / 7.0,
      2, 3, -6, -2, -3, 6, 2, 3, 6,
      0.125, 0.25, -0.375 - (-0.375 + std::sqrt(k)), 0, 0, 0, -8, -12,
      14, 19, 24, -3, -3, 20, 25, 30, 32, 77,
      10, 15, -30, -2, -3, -16, 1.5, -0.5};
  // clang-format on
  CompileOptions options = lowering_doubles();
  options.passes = {"lower_vars_to_ssa"};
  const std::vector<U64> data = run(lowered(source, options).spirv, std::vector<U64>(128));
  const auto result = [&](std::size_t i) { return double_of(data[i]); };
  const std::size_t inverse_at = expected.size();
  for (std::size_t i = 0; i < inverse_at; ++i) EXPECT_EQ(result(i), expected[i]) << "result " << i;
  for (std::size_t at = 0; at < 16; ++at) {
    double product = 0;
    for (std::size_t i = 0; i < 4; ++i) product += square[4 * i + at % 4] * result(inverse_at + at / 4 * 4 + i);
    EXPECT_NEAR(product, at % 5 == 0, 1e-15) << "element " << at;
  }
}

FLOAT64_TEST(Float64Arithmetic, Subgroups) {
  constexpr std::size_t count = 32;
  const std::string source = glsl(R"(#extension GL_KHR_shader_subgroup_arithmetic : require
    #extension GL_KHR_shader_subgroup_shuffle : require
    #extension GL_KHR_shader_subgroup_vote : require
    layout(local_size_x = 32) in;
    layout(binding = 0) buffer Data { double values[32]; double results[32][12]; };
    void main() {
      uint i = gl_LocalInvocationIndex;
      double x = values[i], nan = packDouble2x32(uvec2(1, ~0));
      results[i][0] = gl_SubgroupSize;
      results[i][1] = subgroupShuffleXor(dvec2(0, x), 1).y;
      if (i % 4 == 1) return;
      results[i][2] = subgroupAdd(x); results[i][3] = subgroupExclusiveAdd(x);
      results[i][4] = subgroupInclusiveMul(x); results[i][5] = subgroupExclusiveMul(x);
      results[i][6] = subgroupMin(i % 4 == 2 ? nan : x); results[i][7] = subgroupExclusiveMin(x);
      results[i][8] = subgroupInclusiveMax(x); results[i][9] = subgroupExclusiveMax(x);
      results[i][10] = double(subgroupAllEqual(x * 0)) + 2 * double(subgroupAllEqual(x));
      results[i][11] = double(subgroupAllEqual(nan));
    })");
  std::vector<U64> data(count * 13);
  Seeded seeded;
  for (std::size_t i = 0; i < count; ++i) data[i] = bits_of(seeded.with_field(seeded.near(1023, 1)));
  data = run(lowered(source, lowering_doubles(OptimizationLevel::performance)).spirv, data);
  const auto result = [&](std::size_t i, std::size_t k) { return double_of(data[count + 12 * i + k]); };
  const std::size_t size = std::min<std::size_t>(static_cast<std::size_t>(result(0, 0)), count);
  if (size < 4) throw Unsupported("the subgroups are too small");
  for (std::size_t i = 0; i < count; ++i) {
    EXPECT_EQ(bits_of(result(i, 1)), data[i ^ 1]);
    std::array<double, 10> expected{0, 0, 1, 1, infinity, infinity, -infinity, -infinity, 1, 0};
    for (std::size_t j = i / size * size; i % 4 != 1 && j < (i / size + 1) * size; ++j) {
      const double x = double_of(data[j]);
      if (j % 4 == 1) continue;
      expected[0] += x;
      if (j % 4 != 2) expected[4] = least(expected[4], x);
      if (j <= i) std::tie(expected[2], expected[6]) = std::pair(expected[2] * x, most(expected[6], x));
      if (j >= i) continue;
      std::tie(expected[1], expected[3], expected[7]) = std::tuple(expected[0], expected[2], expected[6]);
      expected[5] = least(expected[5], x);
    }
    for (std::size_t k = 0; i % 4 != 1 && k < expected.size(); ++k)
      EXPECT_EQ(result(i, 2 + k), expected[k]) << "result " << 2 + k << " of invocation " << i;
  }
}

// Records each operation's instructions after -O, for docs/float64.md.
FLOAT64_TEST(Float64Cost, StaysWithinItsAims) {
  const auto cost = [](const std::string& expression) {
    const std::string source = glsl("layout(binding = 0) buffer Data { double a, b, c; float f; int i; bool t; };" +
                                    ("void main() { " + expression + "; }"));
    const std::size_t count = cost_of(lowered(source, lowering_doubles(OptimizationLevel::performance)).spirv);
    testing::Test::RecordProperty(expression, static_cast<int>(count));
    return count;
  };
  EXPECT_LE(cost("a = a + b"), 150);
  EXPECT_LE(cost("a = a * b"), 120);
  for (const char* expression : {"a = fma(a, b, c)", "a = a / b", "a = sqrt(a)", "t = a < b", "t = a == b",
                                 "a = min(a, b)", "a = floor(a)", "a = f", "f = float(a)", "a = i", "i = int(a)"})
    EXPECT_LE(cost(expression), 350) << expression;
  // A routine is shared, and a further use costs its call.
  EXPECT_LE(cost("a = a * b * c * a * b"), cost("a = a * b") + 8);
}

}  // namespace
}  // namespace hone::test
