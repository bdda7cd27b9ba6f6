// Folding gives what the device computes, for each operation that GLSL can spell and at each width.
#include <bit>
#include <cmath>

#include "base/text.hpp"
#include "runtime/device/device.hpp"
#include "tests/passes/support.hpp"

namespace hone::test {
namespace {

// Expressions are separated by semicolons. V is a four-component vector of the type S under test, as are a, b and c.
const char* const integer_expressions =
    "a + b; a - b; a * b; -a; a / c; (a & V(63)) % c; ~a; a & b; a | b; a ^ b; a << c; a >> c; min(a, b); max(a, b);"
    "clamp(a, V(1), c); equal(a, b); notEqual(a, b); lessThan(a, b); lessThanEqual(a, b); greaterThan(a, b);"
    "greaterThanEqual(a, b); mix(a, b, lessThan(a, c)); any(equal(a, b)); all(equal(a, b)); not(equal(a, b));"
    "i8vec4(a); u16vec4(a); ivec4(a); u64vec4(a); floatBitsToInt(vec4(a)); doubleBitsToInt64(dvec4(a));"
    "f16vec4(c); a.wzyx; V(a.xy, b.w, c.x); a[int(c.x)]";
const char* const signed_expressions = "abs(a); sign(a)";
const char* const word_expressions =
    "bitCount(a); bitfieldReverse(a); findLSB(a); findMSB(a); bitfieldExtract(a, 3, 7); bitfieldInsert(a, b, 5, 9);"
    "carry(uvec4(a), uvec4(b)); borrow(uvec4(a), uvec4(b)); high(a, b); unpack8(a.x); unpack16(a.y).xyxy; pack64(a.xy)";
const char* const float_expressions =
    "a + b; a - b; a * b; a / b; -a; a * b.x; mod(a, c); abs(a); sign(a); floor(a); ceil(a); trunc(a); round(b);"
    "roundEven(a); fract(a); min(a, b); max(a, b); clamp(a, V(0), c); mix(a, b, c); step(a, b); smoothstep(V(0), V(1), "
    "c);"
    "fma(a, b, c); sqrt(c); inversesqrt(c); dot(a, b); length(a); distance(a, b); normalize(a); cross(a.xyz, "
    "b.xyz).xyzx;"
    "faceforward(a, b, c); reflect(c, normalize(b)); refract(normalize(c), normalize(b), S(0.5)); equal(a, b);"
    "notEqual(a, b); lessThan(a, b); lessThanEqual(a, b); greaterThan(a, b); greaterThanEqual(a, b); isnan(a); "
    "isinf(a);"
    "ivec4(a); uvec4(c * S(9)); i64vec4(a); i8vec4(a); f16vec4(a); vec4(a); dvec4(a); ldexp(c, ivec4(1, -2, 3, 0));"
    "exponent(a); (M(a) * b.xy).xyxy; (b.xy * M(a)).xyxy; M(a) * M(b); M(a) * b.x; transpose(M(a));"
    "outerProduct(a.xy, b.xy); determinant(M(a)); inverse(M(a))";
const char* const transcendental_expressions =
    "radians(a); degrees(c); sin(a); cos(a); tan(c); asin(c); acos(c); atan(a); atan(a, b); sinh(c); cosh(c); tanh(c);"
    "asinh(c); acosh(c + S(1)); atanh(c); pow(c, b); exp(c); exp2(a); log(c); log2(c)";
const char* const single_precision_expressions =
    "unpack8(packUnorm4x8(c)); unpack8(packSnorm4x8(-c)); unpack8(packUnorm2x16(c.yz)); unpack8(packSnorm2x16(-c.yz));"
    "unpack8(packHalf2x16(a.xy)); unpackUnorm4x8(floatBitsToUint(b.x)); unpackSnorm4x8(floatBitsToUint(b.x));"
    "unpackUnorm2x16(floatBitsToUint(b.x)).xyxy; unpackSnorm2x16(floatBitsToUint(b.x)).xyxy;"
    "unpackHalf2x16(floatBitsToUint(b.x)).xyxy; determinant(mat4(a, b, c, b.yxwz)); inverse(mat4(a, b, c, b.yxwz))[1];"
    "inverse(mat3(a.xyz, b.xyz, c.xyz))[2].xyzx";

struct Width {
  const char* scalar;
  const char* vector;
  const char* matrix;  // for floats
  double tolerance;
};

std::vector<std::string> expressions_for(const Width& type) {
  const std::string name = type.scalar;
  std::string list = type.matrix ? float_expressions : integer_expressions;
  const auto add = [&](bool applies, const char* more) { list += applies ? std::string(";") + more : ""; };
  add(name.starts_with("int"), signed_expressions);
  add(name == "int" || name == "uint", word_expressions);
  add(name == "float" || name == "float16_t", transcendental_expressions);
  add(name == "float", single_precision_expressions);
  return base::split(list, ';');
}

// The operands are variables, so that glslang folds nothing.
std::string shader_for(const Width& type, const std::vector<std::string>& expressions) {
  std::string text =
      std::string("#version 450\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n#define S ") +
      type.scalar + "\n#define V " + type.vector + "\n#define M " + (type.matrix ? type.matrix : "") + "\n";
  text += type.matrix ? R"(
    layout(binding = 0) buffer Results { dvec4 results[]; };
    #define R dvec4
    V exponent(V x) { ivec4 e; V fraction = frexp(x, e); return fraction + V(e); }
    void main() {
      V a = V(2.5, -1.5, 0.75, -3.25), b = V(1.3, -1.5, 2.2, 0.4), c = V(0.25, 0.6, 0.9, 0.125);)"
                      : R"(
    layout(binding = 0) buffer Results { i64vec4 results[]; };
    #define R i64vec4
    uvec4 carry(uvec4 x, uvec4 y) { uvec4 c; uvec4 sum = uaddCarry(x, y, c); return sum * 2u + c; }
    uvec4 borrow(uvec4 x, uvec4 y) { uvec4 c; uvec4 rest = usubBorrow(x, y, c); return rest * 2u + c; }
    uvec4 high(uvec4 x, uvec4 y) { uvec4 h, l; umulExtended(x, y, h, l); return h ^ l; }
    ivec4 high(ivec4 x, ivec4 y) { ivec4 h, l; imulExtended(x, y, h, l); return h ^ l; }
    void main() {
      V a = V(i64vec4(-7, 100, 0x3edcba9876543210l, 0)), b = V(i64vec4(5, 100, -0x123456789abcdefl, -1)), c = V(2, 7, 1, 5);)";
  for (std::size_t i = 0; i < expressions.size(); ++i)
    text += "\nresults[" + std::to_string(i) + "] = R(" + expressions[i] + ");";
  return text + "\n}\n";
}

class Folding : public testing::TestWithParam<Width> {};

TEST_P(Folding, AgreesWithTheDevice) {
  const Width& type = GetParam();
  const std::vector<std::string> expressions = expressions_for(type);
  CompileOptions options;
  options.vulkan_minor = 1;
  const Words folded = must_compile(shader_for(type, expressions), "fold.comp", options);
  const std::vector<std::string> lines = disassemble(folded);
  const auto start =
      std::ranges::find_if(lines, [](const std::string& line) { return line.find("OpLabel") != std::string::npos; });
  for (const std::string& line : std::span(start + 1, lines.end() - 2))
    EXPECT_TRUE(line.find("OpAccessChain") != std::string::npos || line.starts_with("OpStore"))
        << "not folded: " << line;

  options.level = OptimizationLevel::none;
  const Words plain = must_compile(shader_for(type, expressions), "fold.comp", options);
  if (const auto missing = runtime::Device::shared().missing_for(plain)) GTEST_SKIP() << *missing;
  const runtime::DeviceInfo& device = runtime::Device::shared().info();
  if (type.scalar == std::string("float") && device.is_software && !device.offered.contains("VK_VERSION_1_4"))
    GTEST_SKIP() << "Debian 12's lavapipe gets packSnorm4x8 of negative constants wrong";
  const Words expected = run(plain, Words(expressions.size() * 8));
  const Words actual = run(folded, Words(expressions.size() * 8));
  for (std::size_t i = 0; i < expected.size(); i += 2) {
    const auto bits = [&](const Words& words) { return words[i] | std::uint64_t{words[i + 1]} << 32; };
    const auto wanted = std::bit_cast<double>(bits(expected));
    if (type.matrix)
      EXPECT_NEAR(std::bit_cast<double>(bits(actual)), wanted, type.tolerance * std::max(1.0, std::fabs(wanted)))
          << expressions[i / 8];
    else
      EXPECT_EQ(bits(actual), bits(expected)) << expressions[i / 8];
  }
}

INSTANTIATE_TEST_SUITE_P(Widths, Folding,
                         testing::Values(Width{"int8_t", "i8vec4"}, Width{"uint8_t", "u8vec4"},
                                         Width{"int16_t", "i16vec4"}, Width{"uint16_t", "u16vec4"},
                                         Width{"int", "ivec4"}, Width{"uint", "uvec4"}, Width{"int64_t", "i64vec4"},
                                         Width{"uint64_t", "u64vec4"}, Width{"float16_t", "f16vec4", "f16mat2", 1e-2},
                                         Width{"float", "vec4", "mat2", 5e-4}, Width{"double", "dvec4", "dmat2", 1e-6}),
                         [](const auto& type) { return type.param.scalar; });

}  // namespace
}  // namespace hone::test
