// Division's special paths and error bound, and what operations cost.
#include <sstream>

#include "tests/int64/kernel.hpp"

namespace hone::test {
namespace {

constexpr const char* division_ops[] = {"UDiv", "UMod", "SDiv", "SRem", "SMod"};

// Between them: factors of 64 and 65 bits, shifts below and above 32, powers of two, and both ends of the range.
std::vector<U64> constant_divisors() {
  std::vector<U64> divisors{1,
                            2,
                            3,
                            7,
                            10,
                            641,
                            1000003,
                            1000000007,
                            0xffffffff,
                            0x100000000,
                            0x100000001,
                            0x700000000,
                            0x123456789ab,
                            1ULL << 62,
                            1000000000000000003,
                            0x7fffffffffffffff};
  for (const U64 divisor : std::vector(divisors)) divisors.push_back(0 - divisor);
  divisors.push_back(1ULL << 63);
  return divisors;
}

U64 divide(const std::string& op, U64 a, U64 b) {
  if (op[0] == 'U') return op == "UDiv" ? a / b : a % b;
  if (b == ~U64{0}) return op == "SDiv" ? 0 - a : 0;  // C++ may overflow
  const auto dividend = static_cast<I64>(a);
  const auto divisor = static_cast<I64>(b);
  const I64 remainder = dividend % divisor;
  if (op == "SMod" && remainder != 0 && (remainder < 0) != (divisor < 0)) return remainder + divisor;
  return op == "SDiv" ? dividend / divisor : remainder;
}

INT64_TEST(Int64Division, ByConstants) {
  const std::vector<U64> divisors = constant_divisors();
  for (const std::string op : division_ops) {
    // %b says which divisor's result to keep.
    std::ostringstream body;
    body << "%r0 = OpCopyObject %U %a";
    for (std::size_t i = 0; i < divisors.size(); ++i)
      body << " %x" << i << " = Op" << op << " %U %a %k" << divisors[i] << " %is" << i << " = OpIEqual %B %b %k"
           << divisors[i] << " %r" << i + 1 << " = OpSelect %U %is" << i << " %x" << i << " %r" << i;
    body << " %r = OpCopyObject %U %r" << divisors.size();

    std::vector<Case> cases = standard_cases();
    std::vector<U64> expected;
    for (Case& c : cases) {
      const std::size_t index = expected.size();
      c.b = divisors[index % divisors.size()];
      if (index > 60'000) c.a += index % 5 - 2 - divide(op[0] == 'U' ? "UMod" : "SRem", c.a, c.b);
      if (c.a == 1ULL << 63 && c.b == ~0ULL) ++c.a;
      expected.push_back(divide(op, c.a, c.b));
    }
    const Spirv spirv = lowered(kernel(body.str())).spirv;
    EXPECT_EQ(count_of(text_of(spirv), "OpFunctionCall"), 0);
    EXPECT_EQ(first_mismatch(spirv, 1, cases, expected), "") << op;
  }
}

// The lowered kernel, with its one float division off by some units in the last place.
Spirv with_reciprocal_error(const Spirv& spirv, int units) {
  std::string text = text_of(spirv);
  EXPECT_EQ(count_of(text, "OpFDiv"), 1);
  const std::size_t op = text.find("= OpFDiv");
  const std::size_t start = text.rfind('%', op);
  const std::string result = text.substr(start, op - start);
  text.insert(text.find('\n', op), " %bits = OpBitcast %uint %exact %moved = OpIAdd %uint %bits %error " + result +
                                       "= OpBitcast %float %moved");
  text.replace(start, result.size(), "%exact ");
  const std::string word_type = "OpTypeInt 32 0";
  text.insert(text.find(word_type) + word_type.size(),
              " %error = OpConstant %uint " + std::to_string(static_cast<std::uint32_t>(units)));
  const CompileResult assembled = compile(text, "shader", lowering());
  EXPECT_TRUE(assembled.ok()) << messages_of(assembled);
  return assembled.spirv;
}

INT64_TEST(Int64Division, SurvivesAnInexactReciprocal) {
  std::vector<Case> cases = standard_cases();
  std::vector<U64> expected;
  for (Case& c : cases) {
    c.b += c.b == 0;
    expected.push_back(c.a / c.b ^ c.a % c.b);
  }
  const Spirv spirv = lowered(kernel("%q = OpUDiv %U %a %b %m = OpUMod %U %a %b %r = OpBitwiseXor %U %q %m")).spirv;
  // Three units from the rounded quotient are at least 2.5 from the true one.
  for (const int units : {-3, -2, 2, 3})
    EXPECT_EQ(first_mismatch(with_reciprocal_error(spirv, units), 1, cases, expected), "") << units;
  EXPECT_NE(first_mismatch(with_reciprocal_error(spirv, 32), 1, cases, expected), "") << "the error has no effect";
}

INT64_TEST(Int64Division, ByZeroEndsAndLeavesTheDividend) {
  std::vector<Case> cases = standard_cases();
  std::vector<U64> dividends;
  for (Case& c : cases) {
    c.b = 0;
    dividends.push_back(c.a);
  }
  for (const char* body : {"%r = OpUMod %U %a %b", "%r = OpSRem %U %a %b", "%r = OpSMod %U %a %k0"})
    EXPECT_EQ(first_mismatch(lowered(kernel(body)).spirv, 1, cases, dividends), "") << body;
}

std::size_t optimized_cost(const std::string& body, OptimizationLevel level = OptimizationLevel::performance) {
  const Spirv spirv = lowered(kernel(body), lowering(level)).spirv;
  EXPECT_EQ(count_of(text_of(spirv), "OpBranch"), 0);
  return cost_of(spirv);
}

INT64_TEST(Int64Cost, OfSingleOperations) {
  const std::pair<std::string, std::size_t> limits[] = {{"IAdd", 4},
                                                        {"ISub", 4},
                                                        {"IMul", 6},
                                                        {"ShiftLeftLogical", 14},
                                                        {"ShiftRightLogical", 14},
                                                        {"ShiftRightArithmetic", 14},
                                                        {"UDiv", 140},
                                                        {"UMod", 140},
                                                        {"SDiv", 140},
                                                        {"SRem", 140},
                                                        {"SMod", 140}};
  for (const auto& [op, limit] : limits) {
    const std::size_t cost = optimized_cost("%r = Op" + op + " %U %a %b");
    testing::Test::RecordProperty(op, static_cast<int>(cost));
    EXPECT_LE(cost, limit) << op;
    EXPECT_GT(cost, 0) << op;
  }
}

INT64_TEST(Int64Cost, TruncatedResultsNeedNoCarry) {
  const std::string body = "%x = OpIMul %U %a %b %y = OpIAdd %U %x %c %z = OpUConvert %U32 %y %r = OpUConvert %U %z";
  const std::string text = text_of(lowered(kernel(body)).spirv);
  EXPECT_EQ(count_of(text, "OpIMul") + count_of(text, "OpIAdd"), 2);
  EXPECT_EQ(count_of(text, "Extended") + count_of(text, "Carry"), 0);
}

INT64_TEST(Int64Cost, OfDivisionByConstants) {
  for (const std::string op : division_ops) {
    std::size_t worst = 0;
    for (const U64 divisor : constant_divisors()) {
      const std::size_t cost = optimized_cost("%r = Op" + op + " %U %a %k" + std::to_string(divisor));
      EXPECT_LE(cost, 35) << op << " by " << divisor;
      worst = std::max(worst, cost);
    }
    testing::Test::RecordProperty(op, static_cast<int>(worst));
  }
}

INT64_TEST(Int64Cost, ManyDivisionsShareOneRoutine) {
  constexpr std::size_t count = 40;
  std::ostringstream body;
  body << "%x0 = OpCopyObject %U %b";
  for (std::size_t i = 0; i < count; ++i) body << " %x" << i + 1 << " = OpUDiv %U %a %x" << i;
  body << " %r = OpCopyObject %U %x" << count;
  for (const OptimizationLevel level : {OptimizationLevel::performance, OptimizationLevel::size})
    EXPECT_LE(optimized_cost(body.str(), level), 140 + count);
}

}  // namespace
}  // namespace hone::test
