// Each operation on narrow values, lowered and run on the device, against the host's arithmetic.
#include <bit>
#include <cmath>
#include <numbers>
#include <random>

#include "tests/narrow/support.hpp"
#include "tests/tool_versions.hpp"

namespace hone::test {
namespace {

using U32 = std::uint32_t;
using Expected = std::optional<U32>;  // nothing where the result is undefined
constexpr U32 any_nan = 0xffff'7e00;

// The operands as unsigned, signed and half. Their words have noise above `width`.
struct Args {
  U32 width;
  I64 a, b, c, sa, sb, sc;
  double x, y, z;
  U32 word;  // all of the first
};

// `code` computes the word %r, or else %n of the type %N or %h of the type %H. Operands: %a, %b and %c of the type %N,
// the same as halves %x, %y and %z, and the word %w that %a came from. %U, %F and %B are 32-bit and bool types of as
// many components. Its own names start with $.
struct Operation {
  std::string code;
  std::function<Expected(const Args&)> expected;
  bool is_approximate = false;  // a half within 2^-10 of the expected one, or of 1
};
#define IS(...) [](const Args& v) -> Expected { return __VA_ARGS__; }

double from_half(U32 bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const double size = exponent == 31 ? (bits & 1023 ? NAN : INFINITY)
                                     : std::ldexp((bits & 1023) + (exponent ? 1024 : 0), std::max(exponent, 1) - 25);
  return bits & 0x8000 ? -size : size;
}

U32 half(double value, bool toward_zero = false) {
  if (std::isnan(value)) return any_nan;
  const U32 sign = std::signbit(value) ? 0x8000 : 0;
  if (std::isinf(value)) return sign | 0x7c00;
  const int exponent = std::clamp(value == 0 ? -14 : std::ilogb(value), -14, 16);
  const double steps = std::min(std::ldexp(std::abs(value), 10 - exponent), 4096.0);
  const U32 bits = static_cast<U32>(toward_zero ? std::trunc(steps) : std::nearbyint(steps)) + (exponent + 14) * 1024;
  return sign | std::min(bits, toward_zero ? 0x7bffU : 0x7c00U);
}

// Not the nearest double, but one on the same side of every half as the exact result.
double fused(const Args& v) {
  const double product = v.x * v.y;
  const double sum = product + v.z;
  const double error = std::abs(product) > std::abs(v.z) ? v.z - (sum - product) : product - (sum - v.z);
  return error == 0 || !std::isfinite(sum) || std::bit_cast<U64>(sum) % 2 ? sum : std::nextafter(sum, error * INFINITY);
}

std::string replaced(std::string text, const std::string& part, const std::string& with) {
  for (std::size_t at = 0; (at = text.find(part, at)) != text.npos; at += with.size())
    text.replace(at, part.size(), with);
  return text;
}

struct Kernel {
  U32 width = 16;
  U32 components = 1;
  std::string capabilities = {};
  std::string modes = {};
  std::string decorations = {};
};

// The buffer holds rows of three operands and a result for each operation. An invocation takes a row for each
// component.
std::string assembly_of(const Kernel& kernel, const std::vector<Operation>& operations) {
  const auto number = [](std::size_t value) { return std::to_string(value); };
  std::string declarations;
  for (const auto& [name, scalar] :
       {std::pair{"U", "%u32"}, {"N", "%narrow"}, {"H", "%half"}, {"F", "%f32"}, {"B", "%bool"}, {"D", "%f64"}})
    declarations += std::string("%") + name + " = OpTypeVector " + scalar + " " + number(kernel.components) + "\n";
  if (kernel.components == 1) declarations.clear();
  const std::size_t row = 3 + operations.size();
  for (std::size_t i = 0; i <= std::max<std::size_t>(kernel.components * row, 32); ++i)
    declarations += "%k" + number(i) + " = OpConstant %u32 " + number(i) + "\n";
  std::string body;
  for (std::size_t i = 0; i < kernel.components * row; ++i)
    body += replaced("%i# = OpIAdd %u32 %first %k# %p# = OpAccessChain %to_u32 %data %k0 %i#\n", "#", number(i));
  const auto gathered = [&](const std::string& prefix, std::size_t column) {
    std::string text = kernel.components == 1 ? " = OpCopyObject %U" : " = OpCompositeConstruct %U";
    for (U32 lane = 0; lane < kernel.components; ++lane) text += " %" + prefix + number(lane * row + column);
    return text + "\n";
  };
  for (std::size_t column = 0; column < 3; ++column) {
    for (U32 lane = 0; lane < kernel.components; ++lane)
      body += replaced("%v# = OpLoad %u32 %p#\n", "#", number(lane * row + column));
    const std::string word = column ? "%w" + number(column) : "%w";
    body += word + gathered("v", column) + "%" + "abc"[column] + " = OpUConvert %N " + word + "\n";
    if (kernel.width == 16) body += std::string("%") + "xyz"[column] + " = OpBitcast %H %" + "abc"[column] + "\n";
  }
  for (std::size_t i = 0; i < operations.size(); ++i) {
    std::string code = operations[i].code + "\n";
    if (count_of(code, "%h =")) code += "%n = OpBitcast %N %h\n";
    if (count_of(code, "%n =")) code += "%r = OpUConvert %U %n\n";
    for (U32 lane = 0; lane < kernel.components; ++lane)
      code +=
          replaced(kernel.components == 1 ? "OpStore %p# %r\n"
                                          : "$e# = OpCompositeExtract %u32 %r " + number(lane) + " OpStore %p# $e#\n",
                   "#", number(lane * row + 3 + i));
    code = replaced(code, "\n", " \n");
    for (const std::string name : {"h", "n", "r"}) code = replaced(code, "%" + name + " ", "$" + name + " ");
    body += replaced(code, "$", "%op" + number(i) + "_");
  }
  const bool has_doubles = count_of(body, "%D");
  if (!has_doubles) declarations = replaced(declarations, "%D = OpTypeVector %f64 " + number(kernel.components), "");
  std::string text = "OpCapability Shader OpCapability Int8 OpCapability Int16 OpCapability Float16 " +
                     kernel.capabilities + R"(
    %glsl = OpExtInstImport "GLSL.std.450" OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %data %id OpExecutionMode %main LocalSize 64 1 1 )" +
                     kernel.modes + R"(
    OpDecorate %id BuiltIn GlobalInvocationId OpDecorate %Words ArrayStride 4 OpDecorate %Data Block
    OpMemberDecorate %Data 0 Offset 0 OpDecorate %data DescriptorSet 0 OpDecorate %data Binding 0 )" +
                     kernel.decorations + R"(
    %void = OpTypeVoid %signature = OpTypeFunction %void %bool = OpTypeBool %u32 = OpTypeInt 32 0 %f32 = OpTypeFloat 32
    %half = OpTypeFloat 16 %narrow = OpTypeInt )" +
                     number(kernel.width) + " 0 " + (has_doubles ? "%f64 = OpTypeFloat 64" : "") + R"(
    %Words = OpTypeRuntimeArray %u32 %Data = OpTypeStruct %Words %to_Data = OpTypePointer StorageBuffer %Data
    %to_u32 = OpTypePointer StorageBuffer %u32 %data = OpVariable %to_Data StorageBuffer
    )" + declarations +
                     (kernel.components == 3 ? "" : "%Id = OpTypeVector %u32 3") + R"(
    %to_Id = OpTypePointer Input %Id %id = OpVariable %to_Id Input
    %zero = OpConstantNull %N %NN = OpTypeStruct %N %N %HH = OpTypeStruct %H %H %HU = OpTypeStruct %H %U %main = OpFunction %void None %signature
    %start = OpLabel %ids = OpLoad %Id %id %own = OpCompositeExtract %u32 %ids 0
    %first = OpIMul %u32 %own %k)" +
                     number(kernel.components * row) + "\n" + body + "OpReturn OpFunctionEnd";
  if (kernel.components == 3) return replaced(text, "%Id ", "%U ");
  for (const auto& [name, scalar] : {std::pair{"%U ", "%u32 "},
                                     {"%N ", "%narrow "},
                                     {"%H ", "%half "},
                                     {"%F ", "%f32 "},
                                     {"%B ", "%bool "},
                                     {"%D ", "%f64 "}})
    text = replaced(text, name, scalar);
  return text;
}

using Row = std::array<U32, 3>;

// At 8 bits every pair. At 16, all pairs of edge values, then 100,000 seeded pairs in which every value comes first.
std::vector<Row> rows_for(U32 width) {
  std::mt19937 random(width);
  const auto next = [&] { return static_cast<U32>(random()); };
  std::vector<U32> edges;
  for (U32 value = 0; value < 256 && width == 8; ++value) edges.push_back(value);
  for (const U32 size : {0,      1,      2,      3,      7,      8,      15,     16,     0x7f,   0x80,   0xff,
                         0x100,  0x3ff,  0x400,  0x401,  0x1000, 0x3800, 0x3bff, 0x3c00, 0x3c01, 0x3e00, 0x4000,
                         0x4200, 0x63ff, 0x6400, 0x6800, 0x7bfe, 0x7bff, 0x7c00, 0x7c01, 0x7e00, 0x7ffe, 0x7fff})
    if (width == 16) edges.insert(edges.end(), {size, size | 0x8000});
  std::vector<Row> rows;
  for (const U32 a : edges)
    for (const U32 b : edges) rows.push_back({a | next() << width, b | next() << width, next()});
  for (U32 i = 0; i < 100'000 && width == 16; ++i) {
    // As a float, the first is often in the range of halves, and on or beside a midpoint of two.
    U32 a = i % 2 ? next() << 16 : (next() & 0x807f0000) | (100 + next() % 45) << 23;
    a |= i < 65536 ? i : (next() & 0xe000) + 0xfff + next() % 3;
    rows.push_back({a, i % 4 == 0 ? next() % 20 : i % 4 == 1 ? a ^ (next() & 0x8fff) : next(), next()});
  }
  return rows;
}

void expect_as_on_the_host(const Kernel& kernel, const std::vector<Operation>& operations, OptimizationLevel level) {
  const Spirv spirv =
      narrowed(assembly_of(kernel, operations), narrowing(std::string(every_narrow_type) + ",float64", level));
  std::vector<Row> rows = rows_for(kernel.width);
  const std::size_t group = 64 * kernel.components;
  const std::size_t row = 3 + operations.size();
  rows.resize((rows.size() + group - 1) / group * group);
  std::vector<U32> words(rows.size() * row);
  for (std::size_t i = 0; i < rows.size(); ++i) std::copy_n(rows[i].data(), 3, &words[i * row]);
  runtime::Device& device = device_for(spirv);
  const runtime::Buffer buffer(device, words);
  runtime::ComputePipeline(device, {.spirv = spirv, .bindings = {{.buffer = &buffer}}})
      .dispatch({.x = static_cast<U32>(rows.size() / group)});
  words = buffer.read<U32>();

  const U32 mask = (1U << kernel.width) - 1;
  const auto extended = [&](U32 word) { return I64{word & mask} - (word & (mask + 1) / 2 ? mask + 1 : 0); };
  std::vector<U32> masks(operations.size());
  for (std::size_t k = 0; k < operations.size(); ++k) masks[k] = count_of(operations[k].code, "%r =") ? ~0U : mask;
  std::vector<int> checked(operations.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto [a, b, c] = rows[i];
    const Args args{kernel.width, a & mask,     b & mask,     c & mask, extended(a), extended(b), extended(c),
                    from_half(a), from_half(b), from_half(c), a};
    for (std::size_t k = 0; k < operations.size(); ++k) {
      const Expected expected = checked[k] < 0 ? Expected() : operations[k].expected(args);
      const U32 actual = words[i * row + 3 + k];
      if (!expected) continue;
      ++checked[k];
      if (actual == (*expected & masks[k]) || (*expected == any_nan && (actual & 0x7fff) > 0x7c00)) continue;
      if (operations[k].is_approximate &&
          std::abs(from_half(actual) - from_half(*expected)) <= 0x1p-10 * std::max(1.0, std::abs(from_half(*expected))))
        continue;
      ADD_FAILURE() << operations[k].code << std::hex << " of " << a << ", " << b << ", " << c << " gives " << actual
                    << ", not " << (*expected & masks[k]);
      checked[k] = -1;
    }
  }
  for (std::size_t k = 0; k < operations.size(); ++k) EXPECT_NE(checked[k], 0) << operations[k].code;
}

// Scalars as they are lowered, and vectors optimized.
void expect_both_ways(Kernel kernel, const std::vector<Operation>& operations) {
  expect_as_on_the_host(kernel, operations, OptimizationLevel::none);
  kernel.components = 3;
  expect_as_on_the_host(kernel, operations, OptimizationLevel::performance);
}

std::string binary(const std::string& op) { return "%n = Op" + op + " %N %a %b"; }
std::string test(const std::string& op, const std::string& operands) {
  return "$t = Op" + op + " %B " + operands + " $all = OpNot %N %zero %n = OpSelect %N $t $all %zero";
}
// A divisor of 0 or -1 could trap.
std::string division(const std::string& op) {
  return "$all = OpNot %N %zero $one = OpSNegate %N $all $z = OpIEqual %B %b %zero $d = OpSelect %N $z $one %b %n = "
         "Op" +
         op + " %N %a $d";
}
std::string second_member(const std::string& op) {
  return "$p = Op" + op + " %NN %a %b %n = OpCompositeExtract %N $p 1";
}
Expected when(bool is_defined, I64 value) { return is_defined ? Expected(static_cast<U32>(value)) : std::nullopt; }
bool divides(const Args& v) { return v.sb != 0 && !(v.sb == -1 && v.sa == -(1 << (v.width - 1))); }

std::vector<Operation> integer_operations() {
  return {
      {binary("IAdd"), IS(v.a + v.b)},
      {binary("ISub"), IS(v.a - v.b)},
      {binary("IMul"), IS(v.a * v.b)},
      {binary("BitwiseAnd"), IS(v.a & v.b)},
      {binary("BitwiseOr"), IS(v.a | v.b)},
      {binary("BitwiseXor"), IS(v.a ^ v.b)},
      {"%n = OpSNegate %N %a", IS(-v.a)},
      {"%n = OpNot %N %a", IS(~v.a)},
      {division("UDiv"), IS(v.b ? when(true, v.a / v.b) : Expected())},
      {division("UMod"), IS(v.b ? when(true, v.a % v.b) : Expected())},
      {division("SDiv"), IS(divides(v) ? when(true, v.sa / v.sb) : Expected())},
      // Vulkan leaves these two undefined for negative operands.
      {division("SRem"), IS(v.sb > 0 ? when(v.sa >= 0, v.sa % v.sb) : Expected())},
      {division("SMod"), IS(v.sb > 0 ? when(v.sa >= 0, v.sa % v.sb) : Expected())},
      {binary("ShiftLeftLogical"), IS(when(v.b < v.width, v.a << v.b % 16))},
      {binary("ShiftRightLogical"), IS(when(v.b < v.width, v.a >> v.b % 16))},
      {binary("ShiftRightArithmetic"), IS(when(v.b < v.width, v.sa >> v.b % 16))},
      {"%r = OpShiftRightLogical %U %w %b", IS(when(v.b < 32, v.word >> v.b % 32))},
      {test("IEqual", "%a %b"), IS(-(v.a == v.b))},
      {test("INotEqual", "%a %b"), IS(-(v.a != v.b))},
      {test("ULessThan", "%a %b"), IS(-(v.a < v.b))},
      {test("ULessThanEqual", "%a %b"), IS(-(v.a <= v.b))},
      {test("UGreaterThan", "%a %b"), IS(-(v.a > v.b))},
      {test("UGreaterThanEqual", "%a %b"), IS(-(v.a >= v.b))},
      {test("SLessThan", "%a %b"), IS(-(v.sa < v.sb))},
      {test("SLessThanEqual", "%a %b"), IS(-(v.sa <= v.sb))},
      {test("SGreaterThan", "%a %b"), IS(-(v.sa > v.sb))},
      {test("SGreaterThanEqual", "%a %b"), IS(-(v.sa >= v.sb))},
      {"%n = OpExtInst %N %glsl UMin %a %b", IS(std::min(v.a, v.b))},
      {"%n = OpExtInst %N %glsl UMax %a %b", IS(std::max(v.a, v.b))},
      {"%n = OpExtInst %N %glsl SMin %a %b", IS(std::min(v.sa, v.sb))},
      {"%n = OpExtInst %N %glsl SMax %a %b", IS(std::max(v.sa, v.sb))},
      {"%n = OpExtInst %N %glsl UClamp %a %b %c", IS(when(v.b <= v.c, std::min(std::max(v.a, v.b), v.c)))},
      {"%n = OpExtInst %N %glsl SClamp %a %b %c", IS(when(v.sb <= v.sc, std::min(std::max(v.sa, v.sb), v.sc)))},
      {"$m = OpExtInst %N %glsl SAbs %a %r = OpSConvert %U $m",
       IS(v.sa == -(1 << (v.width - 1)) ? v.sa : std::abs(v.sa))},
      {"%n = OpExtInst %N %glsl SSign %a", IS((v.sa > 0) - (v.sa < 0))},
      {second_member("IAddCarry"), IS((v.a + v.b) >> v.width)},
      {second_member("ISubBorrow"), IS(v.a < v.b)},
      {second_member("UMulExtended"), IS(v.a * v.b >> v.width)},
      {second_member("SMulExtended"), IS(v.sa * v.sb >> v.width)},
      {"%r = OpSConvert %U %a", IS(v.sa)},
      {"%n = OpBitCount %N %w", IS(std::popcount(v.word))},
      {"$f = OpConvertSToF %F %a %r = OpBitcast %U $f", IS(std::bit_cast<U32>(static_cast<float>(v.sa)))},
      {"$f = OpConvertUToF %F %a %n = OpConvertFToU %N $f", IS(v.a)},
      {"$f = OpConvertSToF %F %a %n = OpConvertFToS %N $f", IS(v.a)},
      {"$f = OpConvertSToF %H %a $g = OpFConvert %F $f %r = OpBitcast %U $g",
       IS(std::bit_cast<U32>(static_cast<float>(from_half(half(static_cast<double>(v.sa))))))},
      // What one result is known to have in its high bits must not be taken for the other kind.
      {"$s = OpExtInst %N %glsl SMin %a %b $u = OpExtInst %N %glsl UMax %a %c " + test("IEqual", "$s $u"),
       IS(-(std::min(v.sa, v.sb) == (v.a > v.c ? v.sa : v.sc)))},
      {"$s = OpExtInst %N %glsl SMin %a %b $u = OpExtInst %N %glsl UMax %a %c $m = OpBitwiseAnd %N $s $u %r = "
       "OpSConvert %U $m",
       IS(std::min(v.sa, v.sb) & (v.a > v.c ? v.sa : v.sc))},
      {"$s = OpExtInst %N %glsl SMin %a %b $u = OpExtInst %N %glsl UMax %a %c %n = OpBitwiseXor %N $s $u",
       IS(std::min(v.sa, v.sb) ^ std::max(v.a, v.c))},
  };
}

NARROW_TEST(NarrowArithmetic, EveryPairOfBytes) { expect_both_ways({.width = 8}, integer_operations()); }
NARROW_TEST(NarrowArithmetic, Shorts) { expect_both_ways({.width = 16}, integer_operations()); }

NARROW_TEST(NarrowArithmetic, BitOperations) {
  if (!has_current_tools()) throw Unsupported("the installed validator wants 32 bits here");
  static constexpr auto reversed = [](I64 byte) {
    I64 result = 0;
    for (int bit = 0; bit < 8; ++bit) result |= (byte >> bit & 1) << (7 - bit);
    return result;
  };
  const auto fits = [](I64 (*field)(const Args&)) {
    return [field](const Args& v) { return v.b + v.c <= 8 ? when(true, field(v)) : Expected(); };
  };
  expect_as_on_the_host(
      {.width = 8},
      {{"%n = OpBitReverse %N %a", IS(reversed(v.a))},
       {"%r = OpBitCount %U %a", IS(std::popcount(static_cast<U32>(v.a)))},
       {"%n = OpBitFieldUExtract %N %a %b %c", fits([](const Args& v) { return v.a >> v.b & ((1 << v.c) - 1); })},
       {"%n = OpBitFieldSExtract %N %a %k1 %k6", IS(static_cast<std::int8_t>(v.a << 1) >> 2)},
       {"%n = OpBitFieldInsert %N %a %b %k2 %k3", IS((v.a & 0xe3) | (v.b << 2 & 0x1c))}},
      OptimizationLevel::none);
}

std::string of_halves(const std::string& op) { return "%h = Op" + op + " %H %x %y"; }
std::string function(const std::string& call) { return "%h = OpExtInst %H %glsl " + call; }
// Without an execution mode, Vulkan fixes neither the sign of a zero nor what a NaN does.
Expected nonzero(double value) { return value == 0 || std::isnan(value) ? Expected() : half(value); }
double single(const Args& v) { return std::bit_cast<float>(v.word); }

template <bool toward_zero>
std::vector<Operation> rounding_operations() {
  return {
      {of_halves("FAdd"), IS(half(v.x + v.y, toward_zero))},
      {of_halves("FSub"), IS(half(v.x - v.y, toward_zero))},
      {of_halves("FMul"), IS(half(v.x * v.y, toward_zero))},
      {of_halves("FDiv"), IS(half(v.x / v.y, toward_zero))},
      {function("Sqrt %x"), IS(half(std::sqrt(v.x), toward_zero))},
      {function("Fma %x %y %z"), IS(half(fused(v), toward_zero))},
      {"$p = OpFMul %H %x %y %h = OpFAdd %H $p %z",
       IS(half(from_half(half(v.x * v.y, toward_zero)) + v.z, toward_zero))},
      {"$f = OpBitcast %F %w %h = OpFConvert %H $f", IS(half(single(v), toward_zero))},
      {"%h = OpConvertUToF %H %a", IS(half(static_cast<double>(v.a), toward_zero))},
      {"%h = OpConvertSToF %H %w", IS(half(static_cast<std::int32_t>(v.word), toward_zero))},
      {"$f = OpFConvert %F %x %r = OpBitcast %U $f",
       IS(when(!std::isnan(v.x), std::bit_cast<U32>(static_cast<float>(v.x))))},
  };
}

NARROW_TEST(NarrowArithmetic, HalvesRoundOnce) { expect_both_ways({}, rounding_operations<false>()); }

NARROW_TEST(NarrowArithmetic, HalvesRoundTowardZeroAndKeepDenormalsByMode) {
  expect_as_on_the_host({.capabilities = "OpCapability RoundingModeRTZ OpCapability DenormPreserve",
                         .modes = "OpExecutionMode %main RoundingModeRTZ 16 OpExecutionMode %main DenormPreserve 16"},
                        rounding_operations<true>(), OptimizationLevel::performance);
}

NARROW_TEST(NarrowArithmetic, HalvesFlushDenormalsByMode) {
  static constexpr auto flushed = [](double value) { return std::abs(value) < 0x1p-14 ? value * 0 : value; };
  expect_as_on_the_host(
      {.capabilities = "OpCapability DenormFlushToZero", .modes = "OpExecutionMode %main DenormFlushToZero 16"},
      {{of_halves("FMul"), IS(half(flushed(from_half(half(flushed(v.x) * flushed(v.y))))))}},
      OptimizationLevel::performance);
}

NARROW_TEST(NarrowArithmetic, DoublesBecomeHalvesInOneRounding) {
  // A float on a midpoint, moved by less than a float could show.
  expect_as_on_the_host(
      {.capabilities = "OpCapability Float64", .decorations = "OpDecorate %op0_p NoContraction"},
      {{"$f = OpBitcast %F %w $d = OpFConvert %D $f $e = OpFConvert %D %y $p = OpFMul %D $e $e $s = OpFSub %D $d $p %h "
        "= OpFConvert %H $s",
        IS(std::fpclassify(std::bit_cast<float>(v.word)) == FP_SUBNORMAL ? Expected() : half(single(v) - v.y * v.y))}},
      OptimizationLevel::none);
}

// Each is the device's float function, rounded once.
NARROW_TEST(NarrowArithmetic, FunctionsOfHalves) {
  static constexpr auto within = [](const Args& v, double low, double high, double value) {
    return v.x > low && v.x < high && std::isfinite(v.y) && std::abs(value) < 60000 ? half(value) : Expected();
  };
  std::vector<Operation> functions{
      {function("Sin %x"), IS(within(v, -3, 3, std::sin(v.x)))},
      {function("Cos %x"), IS(within(v, -3, 3, std::cos(v.x)))},
      {function("Atan %x"), IS(within(v, -99, 99, std::atan(v.x)))},
      {function("Tanh %x"), IS(within(v, -9, 9, std::tanh(v.x)))},
      {function("Exp %x"), IS(within(v, -99, 10, std::exp(v.x)))},
      {function("Exp2 %x"), IS(within(v, -99, 15, std::exp2(v.x)))},
      {function("Log %x"), IS(within(v, 0, 1e5, std::log(v.x)))},
      {function("Log2 %x"), IS(within(v, 0, 1e5, std::log2(v.x)))},
      {function("InverseSqrt %x"), IS(within(v, 0, 1e5, 1 / std::sqrt(v.x)))},
      {function("Pow %x %y"), IS(std::abs(v.y) < 4 ? within(v, 0.1, 9, std::pow(v.x, v.y)) : Expected())},
      {function("Radians %x"), IS(within(v, -1e5, 1e5, v.x * std::numbers::pi / 180))},
      {function("FMix %x %y %z"),
       IS(std::abs(v.y) < 9 && std::abs(v.z) < 9 ? within(v, -9, 9, std::lerp(v.x, v.y, v.z)) : Expected())},
      {function("FClamp %x %y %z"), IS(v.y <= v.z ? within(v, -1e5, 1e5, std::clamp(v.x, v.y, v.z)) : Expected())},
      // Where the quotient is whole, Vulkan allows the divisor in place of 0.
      {of_halves("FRem"),
       IS(std::abs(v.y) > 1 && std::fmod(v.x, v.y) != 0 ? within(v, -99, 99, std::fmod(v.x, v.y)) : Expected())},
  };
  for (Operation& operation : functions) operation.is_approximate = true;
  expect_as_on_the_host({}, functions, OptimizationLevel::performance);
}

NARROW_TEST(NarrowArithmetic, OtherOperationsOnHalves) {
  expect_both_ways(
      {}, {
              {"%h = OpFNegate %H %x", IS(half(-v.x))},
              {function("FAbs %x"), IS(half(std::abs(v.x)))},
              {function("FSign %x"), IS(nonzero(v.x > 0   ? 1
                                                : v.x < 0 ? -1
                                                          : 0))},
              {function("Floor %x"), IS(nonzero(std::floor(v.x)))},
              {function("Ceil %x"), IS(nonzero(std::ceil(v.x)))},
              {function("Trunc %x"), IS(nonzero(std::trunc(v.x)))},
              {function("RoundEven %x"), IS(nonzero(std::nearbyint(v.x)))},
              {function("Fract %x"), IS(nonzero(v.x - std::floor(v.x)))},
              {function("FMin %x %y"), IS(std::isunordered(v.x, v.y) ? Expected() : nonzero(std::min(v.x, v.y)))},
              {function("FMax %x %y"), IS(std::isunordered(v.x, v.y) ? Expected() : nonzero(std::max(v.x, v.y)))},
              {function("Step %x %y"), IS(std::isunordered(v.x, v.y) ? Expected() : half(v.y < v.x ? 0 : 1))},
              {function("Ldexp %x %b"),
               IS(std::abs(v.sb) < 40 ? nonzero(std::ldexp(v.x, static_cast<int>(v.sb))) : Expected())},
              {"$p = OpExtInst %HH %glsl ModfStruct %x %h = OpCompositeExtract %H $p 0",
               IS(nonzero(v.x - std::trunc(v.x)))},
              {"$p = OpExtInst %HU %glsl FrexpStruct %x %r = OpCompositeExtract %U $p 1",
               IS(std::isnormal(v.x) ? when(true, std::ilogb(v.x) + 1) : Expected())},
              {"%r = OpConvertFToS %U %x", IS(std::isfinite(v.x) ? when(true, static_cast<I64>(v.x)) : Expected())},
              {"%n = OpConvertFToU %N %x", IS(std::isfinite(v.x) ? when(v.x >= 0, static_cast<I64>(v.x)) : Expected())},
              {test("FOrdEqual", "%x %y"), IS(-(v.x == v.y))},
              {test("FUnordNotEqual", "%x %y"), IS(-(v.x != v.y))},
              {test("FOrdLessThan", "%x %y"), IS(-(v.x < v.y))},
              {test("FUnordGreaterThan", "%x %y"), IS(-!(v.x <= v.y))},
              {test("IsNan", "%x"), IS(-static_cast<int>(std::isnan(v.x)))},
              {test("IsInf", "%x"), IS(-static_cast<int>(std::isinf(v.x) != 0))},
              // A move keeps every bit, of a signalling NaN too.
              {"$t = OpULessThan %B %b %c $m = OpFMul %H %y %y %h = OpSelect %H $t %x $m",
               IS(v.b < v.c ? v.a : half(v.y * v.y))},
          });
}

}  // namespace
}  // namespace hone::test
