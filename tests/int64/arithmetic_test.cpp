// Each operation on the device against C++: scalar and vector, unoptimized and optimized, and as a class on its own.
#include <bit>
#include <cmath>

#include "ir/fold/wide.hpp"
#include "tests/int64/kernel.hpp"

namespace hone::test {
namespace {

struct Operation {
  std::string name;
  std::string lowering_class;  // empty if only full lowering changes it
  std::string body;
  U64 (*expected)(U64 a, U64 b, U64 c);
  void (*confine)(Case&) = nullptr;  // to where SPIR-V defines the result
};
void PrintTo(const Operation& operation, std::ostream* out) { *out << operation.name; }

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define GIVES(expression) \
  []([[maybe_unused]] U64 a, [[maybe_unused]] U64 b, [[maybe_unused]] U64 c) { return static_cast<U64>(expression); }

I64 s(U64 value) { return static_cast<I64>(value); }
U64 ones(U64 count) { return count == 64 ? ~U64{0} : (U64{1} << count) - 1; }
I64 extend(U64 value, U64 width) { return width ? s(value << (64 - width)) >> (64 - width) : 0; }

U64 reversed(U64 value) {
  U64 result = 0;
  for (int bit = 0; bit < 64; ++bit, value >>= 1) result = result << 1 | (value & 1);
  return result;
}

I64 floored_remainder(I64 a, I64 b) { return a % b != 0 && (a % b < 0) != (b < 0) ? a % b + b : a % b; }

U64 half_bits(U64 size, bool is_negative) {
  const U64 sign = is_negative ? 0x8000 : 0;
  if (size == 0 || size >= 65520) return size ? sign | 0x7c00 : 0;
  const int exponent = static_cast<int>(std::bit_width(size)) - 1;
  const auto significand = static_cast<U64>(std::nearbyint(std::ldexp(static_cast<double>(size), 10 - exponent)));
  return sign | ((U64{14} + exponent) * 1024 + significand);
}

I64 truncated_half(U64 bits) {
  const auto size =
      static_cast<I64>(std::ldexp(static_cast<double>(1024 + bits % 1024), static_cast<int>(bits >> 10 & 31) - 25));
  return bits & 0x8000 ? -size : size;
}

float as_float(U64 bits) { return std::bit_cast<float>(static_cast<std::uint32_t>(bits)); }

void divisible(Case& c) { c.b += c.b == 0 || (c.a == U64{1} << 63 && s(c.b) == -1) ? 3 : 0; }
void shiftable(Case& c) { c.b %= 64; }
void word_shiftable(Case& c) { c.b %= 32; }
// The offset in the low byte and the count above it.
void field(Case& c) { c.c = c.c % 65 | c.c / 65 % (65 - c.c % 65) << 8; }
void unsigned_range(Case& c) { c.b = std::min(c.b, c.c); }
void signed_range(Case& c) { c.b = std::min(s(c.b), s(c.c)); }

// A float of about the operand's size that the integer type can hold, with a fraction where there is room.
template <class Float, class Integer>
void convertible(Case& c) {
  Float value = std::ldexp(static_cast<Float>(static_cast<Integer>(c.a)), -static_cast<int>(c.b % 4));
  if (value >= static_cast<Float>(std::numeric_limits<Integer>::max())) value = std::nextafter(value, Float{0});
  if (value == 0 && c.b % 2) value = Float{-0.75};
  c.a = std::bit_cast<std::conditional_t<sizeof(Float) == 4, std::uint32_t, U64>>(value);
}

std::string binary(const std::string& op) { return "%r = Op" + op + " %U %a %b"; }
std::string extended(const std::string& op, const std::string& operands) {
  return "%r = OpExtInst %U %glsl " + op + " " + operands;
}
std::string member(const std::string& op, int index) {
  return "%x = Op" + op + " %UU %a %b %r = OpCompositeExtract %U %x " + std::to_string(index);
}
std::string test(const std::string& op, const std::string& right = "%b") {
  return "%x = Op" + op + " %B %a " + right + " %r = OpSelect %U %x %k1 %k0";
}
std::string with_field(const std::string& instruction) {
  return "%byte = OpUConvert %u8 %c0 %offset = OpUConvert %u %byte %above = OpShiftRightLogical %u %c0 %n3 "
         "%rest = OpShiftRightLogical %u %above %n3 %count = OpShiftRightLogical %u %rest %n2 %r = " +
         instruction + " %offset %count";
}
std::string round_trip(const std::string& op, const std::string& type) {
  return "%x = Op" + op + " " + type + " %a %r = Op" + op + " %U %x";
}
std::string to_float(const std::string& op, const std::string& width) {
  if (width == "64") return "%x = Op" + op + " %F64 %a %r = OpBitcast %U %x";
  return "%x = Op" + op + " %F" + width + " %a %y = OpBitcast %U" + width + " %x %r = OpUConvert %U %y";
}
std::string from_float(const std::string& op, const std::string& width) {
  const std::string bits = width == "64" ? "OpCopyObject %U" : "OpUConvert %U" + width;
  return "%x = " + bits + " %a %y = OpBitcast %F" + width + " %x %r = Op" + op + " %U %y";
}

const Operation operations[] = {
    {"IAdd", "add", binary("IAdd"), GIVES(a + b)},
    {"ISub", "add", binary("ISub"), GIVES(a - b)},
    {"IAddCarry_sum", "add", member("IAddCarry", 0), GIVES(a + b)},
    {"IAddCarry", "add", member("IAddCarry", 1), GIVES(a + b < a)},
    {"ISubBorrow_difference", "add", member("ISubBorrow", 0), GIVES(a - b)},
    {"ISubBorrow", "add", member("ISubBorrow", 1), GIVES(a < b)},
    {"SNegate", "neg", "%r = OpSNegate %U %a", GIVES(0 - a)},
    {"SAbs", "abs", extended("SAbs", "%a"), GIVES(s(a) < 0 ? 0 - a : a)},
    {"SSign", "sign", extended("SSign", "%a"), GIVES((s(a) > 0) - (s(a) < 0))},
    {"IMul", "mul", binary("IMul"), GIVES(a* b)},
    {"IMul_of_words", "mul", "%x = OpSConvert %S32 %a %y = OpSConvert %S32 %b %p = OpSConvert %S %x "
                             "%q = OpSConvert %S %y %r = OpIMul %U %p %q", GIVES(extend(a, 32) * extend(b, 32))},
    {"UMulExtended_low", "mul-high", member("UMulExtended", 0), GIVES(a* b)},
    {"UMulExtended", "mul-high", member("UMulExtended", 1), GIVES(ir::product_high(a, b))},
    {"SMulExtended", "mul-high", member("SMulExtended", 1), GIVES(ir::product_high(a, b) - (a >> 63) * b - (b >> 63) * a)},
    {"UDiv", "divmod", binary("UDiv"), GIVES(a / b), divisible},
    {"UMod", "divmod", binary("UMod"), GIVES(a % b), divisible},
    {"SDiv", "divmod", binary("SDiv"), GIVES(s(a) / s(b)), divisible},
    {"SRem", "divmod", binary("SRem"), GIVES(s(a) % s(b)), divisible},
    {"SMod", "divmod", binary("SMod"), GIVES(floored_remainder(s(a), s(b))), divisible},
    {"UDiv_of_words", "divmod", "%x = OpBitwiseAnd %U %a %k4294967295 %y = OpBitwiseAnd %U %b %k4294967295 "
                                "%r = OpUDiv %U %x %y", GIVES((a & ones(32)) / (b & ones(32))), [](Case& c) { c.b |= 1; }},
    {"BitwiseAnd", "logic", binary("BitwiseAnd"), GIVES(a& b)},
    {"BitwiseOr", "logic", binary("BitwiseOr"), GIVES(a | b)},
    {"BitwiseXor", "logic", binary("BitwiseXor"), GIVES(a ^ b)},
    {"Not", "logic", "%r = OpNot %U %a", GIVES(~a)},
    {"ShiftLeftLogical", "shift", binary("ShiftLeftLogical"), GIVES(a << b), shiftable},
    {"ShiftRightLogical", "shift", binary("ShiftRightLogical"), GIVES(a >> b), shiftable},
    {"ShiftRightArithmetic", "shift", binary("ShiftRightArithmetic"), GIVES(s(a) >> b), shiftable},
    {"ShiftLeftLogical_by_byte", "shift", "%x = OpUConvert %U8 %b %r = OpShiftLeftLogical %U %a %x", GIVES(a << b), shiftable},
    {"ShiftRightArithmetic_of_word", "", "%x = OpUConvert %U32 %a %y = OpShiftRightArithmetic %U32 %x %b "
                                         "%r = OpSConvert %U %y", GIVES(extend(a, 32) >> b), word_shiftable},
    {"BitCount", "bit-count", "%r = OpBitCount %U %a", GIVES(std::popcount(a))},
    {"BitCount_to_word", "", "%x = OpBitCount %S32 %a %r = OpUConvert %U %x", GIVES(std::popcount(a))},
    {"BitReverse", "bit-field", "%r = OpBitReverse %U %a", GIVES(reversed(a))},
    {"BitFieldUExtract", "bit-field", with_field("OpBitFieldUExtract %U %a"), GIVES(a >> c % 64 & ones(c >> 8)), field},
    {"BitFieldSExtract", "bit-field", with_field("OpBitFieldSExtract %U %a"), GIVES(extend(a >> c % 64, c >> 8)), field},
    {"BitFieldInsert", "bit-field", with_field("OpBitFieldInsert %U %a %b"),
     GIVES((a & ~(ones(c >> 8) << c % 64)) | (b & ones(c >> 8)) << c % 64), field},
    {"FindILsb", "find-bit", extended("FindILsb", "%a"), GIVES(a ? std::countr_zero(a) : -1)},
    {"FindUMsb", "find-bit", extended("FindUMsb", "%a"), GIVES(63 - std::countl_zero(a))},
    {"FindSMsb", "find-bit", extended("FindSMsb", "%a"), GIVES(63 - std::countl_zero(s(a) < 0 ? ~a : a))},
    {"IEqual", "compare", test("IEqual"), GIVES(a == b)},
    {"IEqual_to_zero", "compare", test("IEqual", "%k0"), GIVES(a == 0)},
    {"INotEqual", "compare", test("INotEqual"), GIVES(a != b)},
    {"INotEqual_to_zero", "compare", test("INotEqual", "%k0"), GIVES(a != 0)},
    {"ULessThan", "compare", test("ULessThan"), GIVES(a < b)},
    {"ULessThanEqual", "compare", test("ULessThanEqual"), GIVES(a <= b)},
    {"UGreaterThan", "compare", test("UGreaterThan"), GIVES(a > b)},
    {"UGreaterThanEqual", "compare", test("UGreaterThanEqual"), GIVES(a >= b)},
    {"UGreaterThanEqual_to_high_word", "compare", test("UGreaterThanEqual", "%k4294967296"), GIVES(a >> 32 != 0)},
    {"SLessThan", "compare", test("SLessThan"), GIVES(s(a) < s(b))},
    {"SLessThan_zero", "compare", test("SLessThan", "%k0"), GIVES(s(a) < 0)},
    {"SLessThanEqual", "compare", test("SLessThanEqual"), GIVES(s(a) <= s(b))},
    {"SGreaterThan", "compare", test("SGreaterThan"), GIVES(s(a) > s(b))},
    {"SGreaterThanEqual", "compare", test("SGreaterThanEqual"), GIVES(s(a) >= s(b))},
    {"UMin", "minmax", extended("UMin", "%a %b"), GIVES(std::min(a, b))},
    {"UMax", "minmax", extended("UMax", "%a %b"), GIVES(std::max(a, b))},
    {"SMin", "minmax", extended("SMin", "%a %b"), GIVES(std::min(s(a), s(b)))},
    {"SMax", "minmax", extended("SMax", "%a %b"), GIVES(std::max(s(a), s(b)))},
    {"UClamp", "minmax", extended("UClamp", "%a %b %c"), GIVES(std::clamp(a, b, c)), unsigned_range},
    {"SClamp", "minmax", extended("SClamp", "%a %b %c"), GIVES(std::clamp(s(a), s(b), s(c))), signed_range},
    {"Select", "select", "%x = OpULessThan %B %a %c %r = OpSelect %U %x %a %b", GIVES(a < c ? a : b)},
    {"UConvert_8", "convert", round_trip("UConvert", "%U8"), GIVES(a& ones(8))},
    {"UConvert_16", "convert", round_trip("UConvert", "%U16"), GIVES(a& ones(16))},
    {"UConvert_32", "convert", round_trip("UConvert", "%U32"), GIVES(a& ones(32))},
    {"SConvert_8", "convert", round_trip("SConvert", "%S8"), GIVES(extend(a, 8))},
    {"SConvert_16", "convert", round_trip("SConvert", "%U16"), GIVES(extend(a, 16))},
    {"SConvert_32", "convert", round_trip("SConvert", "%S32"), GIVES(extend(a, 32))},
    {"ConvertUToF_16", "convert", to_float("ConvertUToF", "16"), GIVES(half_bits(a, false))},
    {"ConvertSToF_16", "convert", to_float("ConvertSToF", "16"), GIVES(half_bits(s(a) < 0 ? 0 - a : a, s(a) < 0))},
    {"ConvertUToF_32", "convert", to_float("ConvertUToF", "32"), GIVES(std::bit_cast<std::uint32_t>(static_cast<float>(a)))},
    {"ConvertSToF_32", "convert", to_float("ConvertSToF", "32"), GIVES(std::bit_cast<std::uint32_t>(static_cast<float>(s(a))))},
    {"ConvertUToF_64", "convert", to_float("ConvertUToF", "64"), GIVES(std::bit_cast<U64>(static_cast<double>(a)))},
    {"ConvertSToF_64", "convert", to_float("ConvertSToF", "64"), GIVES(std::bit_cast<U64>(static_cast<double>(s(a))))},
    {"ConvertFToU_16", "convert", from_float("ConvertFToU", "16"), GIVES(truncated_half(a)), [](Case& c) { c.a %= 0x7c00; }},
    {"ConvertFToS_16", "convert", from_float("ConvertFToS", "16"), GIVES(truncated_half(a)),
     [](Case& c) { c.a = c.a % 0x7c00 | (c.b & 0x8000); }},
    {"ConvertFToU_32", "convert", from_float("ConvertFToU", "32"), GIVES(as_float(a)), convertible<float, U64>},
    {"ConvertFToS_32", "convert", from_float("ConvertFToS", "32"), GIVES(static_cast<I64>(as_float(a))), convertible<float, I64>},
    {"ConvertFToU_64", "convert", from_float("ConvertFToU", "64"), GIVES(std::bit_cast<double>(a)), convertible<double, U64>},
    {"ConvertFToS_64", "convert", from_float("ConvertFToS", "64"), GIVES(static_cast<I64>(std::bit_cast<double>(a))),
     convertible<double, I64>},
    // From 1 to 2, scaled by a small exponent or by one so far below zero that its low word is positive.
    {"Ldexp", "", "%x = OpUConvert %U32 %a %y = OpBitcast %F32 %x %e = OpBitcast %S %b %z = OpExtInst %F32 %glsl Ldexp %y %e "
                  "%w = OpBitcast %U32 %z %r = OpUConvert %U %w", GIVES(s(b) < -100 ? 0 : a + (b << 23)), [](Case& c) {
       c.a = 0x3f800000 | (c.a & ones(23));
       c.b = c.c % 2 ? c.b % 201 - 100 : c.b % 64 - (U64{1} << (32 + c.b % 31));
     }},
};

std::vector<U64> expected_results(const Operation& operation, std::vector<Case>& cases) {
  std::vector<U64> results;
  results.reserve(cases.size());
  for (Case& c : cases) {
    if (operation.confine) operation.confine(c);
    results.push_back(operation.expected(c.a, c.b, c.c));
  }
  return results;
}

// The validator takes 64-bit bit operations only in newer versions, and never a 64-bit FindUMsb, which glslang emits.
CompileOptions options_for(const Operation& operation, OptimizationLevel level) {
  CompileOptions options = lowering(level);
  options.validate = !operation.name.starts_with("Find") &&
                     (!operation.name.starts_with("Bit") || operation.name.starts_with("Bitwise"));
  return options;
}

void check(const Operation& operation) {
  std::vector<Case> cases = standard_cases();
  const std::vector<U64> expected = expected_results(operation, cases);
  for (const std::uint32_t components : {1, 4}) {
    const std::string source = kernel(operation.body, components);
    for (const OptimizationLevel level : both_levels) {
      const Spirv spirv = lowered(source, options_for(operation, level)).spirv;
      EXPECT_EQ(count_of(text_of(spirv), "OpLoopMerge"), 0);
      EXPECT_EQ(first_mismatch(spirv, components, cases, expected), "") << components << " components";
    }
  }
  if (operation.lowering_class.empty()) return;

  CompileOptions options = options_for(operation, OptimizationLevel::none);
  options.lower = {"int64-" + operation.lowering_class};
  const std::string source = kernel(operation.body, 2);
  const CompileResult partial = compile(source, "shader", options);
  ASSERT_TRUE(partial.ok()) << messages_of(partial);
  const std::string text = text_of(partial.spirv);
  EXPECT_EQ(count_of(text, "OpCapability Int64"), 1);
  // Expansions are scalar, so an instruction on vectors is the original.
  const std::string opcode = operation.name.substr(0, operation.name.find('_'));
  for (const char* type : {" %v2ulong", " %v2bool", " %v2half", " %v2float", " %v2double"})
    EXPECT_EQ(count_of(text, "Op" + opcode + type), 0) << text;
  EXPECT_EQ(count_of(text, "OpExtInst %v2"), 0);
  EXPECT_NE(partial.spirv, unlowered(source, options));
  EXPECT_EQ(first_mismatch(partial.spirv, 2, cases, expected), "") << "with " << options.lower[0];
}

class Int64Operation : public testing::TestWithParam<Operation> {};

TEST_P(Int64Operation, MatchesCpp) {
  try {
    check(GetParam());
  } catch (const Unsupported& why) {
    GTEST_SKIP() << why.what();
  }
}

INSTANTIATE_TEST_SUITE_P(, Int64Operation, testing::ValuesIn(operations), testing::PrintToStringParamName());

INT64_TEST(Int64Partial, LeavesOtherClassesAlone) {
  CompileOptions options = lowering();
  options.lower = {"int64-mul", "int64-sign"};
  const std::string body = "%x = OpIMul %U %a %b %y = OpUDiv %U %x %c %z = OpIAdd %U %y %a " + extended("SSign", "%z");
  const std::string text = text_of(compile(kernel(body), "shader", options).spirv);
  EXPECT_EQ(count_of(text, "OpIMul %ulong") + count_of(text, "SSign"), 0);
  EXPECT_EQ(count_of(text, "OpUDiv %ulong") + count_of(text, "OpIAdd %ulong"), 2);
}

INT64_TEST(Int64Shift, ByEveryConstant) {
  std::string body = "%sum0 = OpCopyObject %U %k0";
  for (int amount = 0; amount < 64; ++amount) {
    for (int kind = 0; kind < 3; ++kind) {
      const std::string step = std::to_string(3 * amount + kind);
      body += " %x" + step + " = OpShift" + std::array{"LeftLogical", "RightLogical", "RightArithmetic"}[kind] +
              " %U %a %k" + std::to_string(amount) + " %sum" + std::to_string(3 * amount + kind + 1) +
              " = OpISub %U %x" + step + " %sum" + step;
    }
  }
  const auto alternating_sum = [](U64 a, U64, U64) {
    U64 sum = 0;
    for (int amount = 0; amount < 64; ++amount) sum = (s(a) >> amount) - ((a >> amount) - ((a << amount) - sum));
    return sum;
  };
  std::vector<Case> cases = standard_cases();
  const std::vector<U64> expected = expected_results({.expected = alternating_sum}, cases);
  EXPECT_EQ(first_mismatch(lowered(kernel(body + " %r = OpCopyObject %U %sum192")).spirv, 1, cases, expected), "");
}

// Four cases make one product, which goes to each of their results.
void check_dot(const std::string& op, int width) {
  SCOPED_TRACE(op + " of " + std::to_string(width) + "-bit components");
  const bool saturates = op.ends_with("Sat");
  const bool is_signed[] = {op[0] == 'S', op.starts_with("SD")};
  const std::string narrow = width == 64 ? "OpCopyObject %U" : "OpUConvert %U" + std::to_string(width);
  std::string body = "%x = " + narrow + " %a %y = " + narrow + " %b ";
  if (width == 8) body += "%p = OpBitcast %u32 %x %q = OpBitcast %u32 %y ";
  body += "%d = Op" + op + (width == 8 ? " %u %p %q" : " %u %x %y") + (saturates ? " %c0" : "") +
          (width == 8 ? " PackedVectorFormat4x8Bit" : "") + " %r = OpCompositeConstruct %U %d %d %d %d";

  std::vector<Case> cases = standard_cases();
  std::vector<U64> expected;
  for (std::size_t first = 0; first < cases.size(); first += 4) {
    U64 sum = 0;
    for (Case& c : std::span(cases).subspan(first, 4)) {
      // Only the last addition may overflow.
      if (saturates && width > 16) c = {is_signed[0] ? extend(c.a, 31) : c.a & ones(31), c.b & ones(30), c.c};
      sum += (is_signed[0] ? extend(c.a, width) : c.a & ones(width)) *
             (is_signed[1] ? extend(c.b, width) : c.b & ones(width));
    }
    const U64 addend = cases[first].c;
    if (saturates && is_signed[0] && s(addend) < 0) sum = std::max(s(sum), INT64_MIN - s(addend)) + addend;
    if (saturates && is_signed[0] && s(addend) > 0) sum = std::min(s(sum), INT64_MAX - s(addend)) + addend;
    if (saturates && !is_signed[0]) sum = std::min(sum, UINT64_MAX - addend) + addend;
    expected.insert(expected.end(), 4, sum);
  }
  const Spirv spirv = lowered(kernel(body, 4), lowering(both_levels[width == 64])).spirv;
  EXPECT_EQ(first_mismatch(spirv, 4, cases, expected), "");
}

INT64_TEST(Int64Trinary, MatchesCpp) {
  const auto check = [](const std::string& prefix, auto is_less) {
    const std::array<std::string, 3> names{"Min3AMD", "Mid3AMD", "Max3AMD"};
    for (std::size_t rank = 0; rank < names.size(); ++rank) {
      const std::string source = assembly({
          // Without its OpExtension, which the lowered code would keep and few devices have.
          .capabilities = R"(%amd = OpExtInstImport "SPV_AMD_shader_trinary_minmax")",
          .declarations = "%first = OpConstant %u64 0x8000000100000005 %second = OpConstant %u64 0x100000007",
          .body = "%y = OpExtInst %u64 %amd " + prefix + names[rank] + " %first %x %second",
      });
      const Spirv spirv = lowered(source).spirv;
      for (const U64 x : {0ULL, 0x100000006ULL, 0x180000000ULL, 0x8000000100000004ULL, 0x8000000180000000ULL, ~0ULL}) {
        std::array<U64, 3> sorted{0x8000000100000005, x, 0x100000007};
        std::ranges::sort(sorted, is_less);
        EXPECT_EQ(run(spirv, {x}).at(0), sorted[rank]) << prefix << names[rank] << " of " << x;
      }
    }
  };
  check("U", std::less<U64>());
  check("S", [](U64 a, U64 b) { return s(a) < s(b); });
}

INT64_TEST(Int64Dot, MatchesCpp) {
  for (const char* op : {"SDot", "UDot", "SUDot", "SDotAccSat", "UDotAccSat", "SUDotAccSat"})
    for (const int width : {8, 16, 32, 64}) check_dot(op, width);
}

}  // namespace
}  // namespace hone::test
