// The reader, the verifier, the printer and the writer.
#include "hone/core.hpp"
#include "ir/analysis/structure.hpp"
#include "ir/printer.hpp"
#include "ir/verify/verifier.hpp"
#include "tests/ir/fixture.hpp"

namespace hone::ir::test {
namespace {

const char* const diamond = R"(
  %v = OpLoad %uint %x
  %zero = OpIEqual %bool %v %c0
  OpSelectionMerge %merge None
  OpBranchConditional %zero %then %merge
  %then = OpLabel
  %sum = OpIAdd %uint %v %c1
  OpBranch %merge
  %merge = OpLabel
  %joined = OpPhi %uint %sum %then %v %entry
  OpStore %y %joined
  OpReturn)";

Result convert(std::span<const Word> words) { return optimize(words, {.level = OptimizationLevel::none}); }

void expect_outcome(std::span<const Word> words, Status status, const std::string& message) {
  const Result result = convert(words);
  EXPECT_EQ(result.status, status) << message;
  ASSERT_EQ(result.diagnostics.size(), 1U) << message;
  EXPECT_NE(result.diagnostics[0].message.find(message), std::string::npos) << result.diagnostics[0].message;
}

TEST(Reader, TakesEitherByteOrderAndWritesAFixedPoint) {
  std::vector<Word> words = assemble(diamond);
  const Result once = convert(words);
  ASSERT_EQ(once.status, Status::success);
  EXPECT_EQ(once.spirv[1], words[1]);
  EXPECT_EQ(convert(once.spirv).spirv, once.spirv);
  EXPECT_EQ(ParsedShader(words).optimize({.level = OptimizationLevel::none}).spirv, once.spirv);
  for (Word& word : words) std::ranges::reverse(std::as_writable_bytes(std::span(&word, 1)));
  EXPECT_EQ(convert(words).spirv, once.spirv);
}

TEST(Reader, DoesNotAllocateByTheHeadersBound) {
  std::vector<Word> words = assemble(diamond);
  const std::vector<Word> expected = convert(words).spirv;
  words[3] = 0xffffffff;
  EXPECT_EQ(convert(words).spirv, expected);
}

TEST(Reader, PassesThroughWhatIsOutsideItsGrammar) {
  std::vector<Word> words = assemble(diamond);
  words.insert(words.begin() + 5, {2U << 16 | static_cast<Word>(Op::Capability), 0x7fff0});
  expect_outcome(words, Status::passed_through, "Capability 524272 is not in the SPIR-V grammar");
  EXPECT_EQ(convert(words).spirv, words);
  EXPECT_EQ(optimize(words, {.passthrough_is_error = true}).status, Status::failed);
  words[5] = 2U << 16 | 0xfff0;
  expect_outcome(words, Status::passed_through, "opcode 65520");
  words.push_back(9U << 16);
  expect_outcome(words, Status::failed, "the module ends inside it");
}

TEST(Reader, NamesWhatIsMalformed) {
  expect_outcome(std::vector<Word>{spv::MagicNumber}, Status::failed, "shorter than a SPIR-V header");
  expect_outcome(std::vector<Word>(8), Status::failed, "magic number");
  expect_outcome(assemble("OpStore %x %nothing\nOpReturn"), Status::failed, "is used but never defined");
  expect_outcome(assemble("OpStore %x %c1"), Status::failed, "has no terminator");
  expect_outcome(assemble("OpBranch %c1"), Status::failed, "not a block of its function");
  expect_outcome(assemble("%v = OpIAdd %uint %v %c1\nOpReturn"), Status::failed, "does not dominate");
  expect_outcome(assemble("OpBranch %again\n%again = OpLabel\nOpBranch %again"), Status::failed, "back edge");
}

TEST(Reader, EndsAStringAtItsFirstZeroByte) {
  std::vector<Word> words = assemble(diamond);
  const std::vector<Word> expected = convert(words).spirv;
  *(std::ranges::find(words, encode_string("main")[0]) + 1) = 0x58000000;
  EXPECT_EQ(convert(words).spirv, expected);
}

TEST(Reader, SurvivesEveryCutAndManyChangedWords) {
  const std::vector<Word> words = assemble(diamond);
  for (std::size_t length = 0; length < words.size(); ++length)
    EXPECT_FALSE(optimize(std::span(words).first(length)).ok()) << length;
  for (std::size_t at = 0; at < words.size(); ++at) {
    for (const Word change : {1U, 2U, 7U, 0x10000U, 0x80000000U}) {
      std::vector<Word> changed = words;
      changed[at] ^= change;
      const Result result = optimize(changed);
      EXPECT_NE(result.ok(), result.spirv.empty());
    }
  }
}

using Verifying = Fixture;
using Printer = Fixture;

TEST_F(Verifying, QuotesAUseThatIsNotDominated) {
  load(diamond);
  const Block merge = main.entry().merge();
  merge.terminator().previous().set_operand(1, merge.first().operand(0));
  EXPECT_TRUE(complaint().starts_with("an operand's definition does not dominate its use: Store"));
}

TEST_F(Verifying, FindsAMissingPhiEntry) {
  load(diamond);
  main.entry().merge().first().truncate_operands(2);
  EXPECT_TRUE(complaint().starts_with("a phi does not have one entry for each predecessor"));
}

TEST_F(Verifying, FindsAWrongType) {
  load(diamond);
  main.entry().terminator().set_operand(0, module.uint_constant(1));
  EXPECT_TRUE(complaint().starts_with("an operand has the wrong type: BranchConditional"));
}

TEST_F(Verifying, FindsAStaleAnalysis) {
  load(diamond);
  main.entry().terminator().set_operand(2, main.entry().terminator().operand(1));
  EXPECT_TRUE(complaint().starts_with("the predecessors were kept but are stale"));
}

const char* const nested_selections = R"(
  %v = OpUndef %bool
  OpSelectionMerge %outer None
  OpBranchConditional %v %first %outer
  %first = OpLabel
  OpSelectionMerge %inner None
  OpBranchConditional %v %second %inner
  %inner = OpLabel
  OpBranch %outer
  %outer = OpLabel
  OpReturn
  %second = OpLabel
  OpBranch )";

TEST_F(Verifying, FindsAnExitFromTwoSelectionsAtOnce) {
  load(std::string(nested_selections) + "%inner");
  const Block second(Block(main.entry().terminator().operand(1)).terminator().operand(1));
  second.terminator().set_operand(0, main.entry().merge());
  invalidate(main);
  EXPECT_TRUE(complaint().starts_with("a branch leaves or enters a construct illegally"));
}

TEST(Reader, PassesThroughABreakFromAContinueConstruct) {
  expect_outcome(assemble(R"(
    %v = OpIEqual %bool %c0 %c1
    OpBranch %header
    %header = OpLabel
    OpLoopMerge %merge %continue None
    OpBranch %continue
    %continue = OpLabel
    OpBranchConditional %v %latch %merge
    %latch = OpLabel
    OpBranch %header
    %merge = OpLabel
    OpReturn)"),
                 Status::passed_through, "leaves or enters");
}

TEST(Reader, PassesThroughAnExitFromTwoSelectionsAtOnce) {
  expect_outcome(assemble(std::string(nested_selections) + "%outer"), Status::passed_through, "leaves or enters");
}

TEST_F(Printer, SpellsOutTypesConstantsAndNames) {
  load(diamond);
  const Value loaded = main.entry().first();
  const auto id = [](Value value) { return "%" + std::to_string(value.id()); };
  EXPECT_EQ(to_string(loaded), id(loaded) + " = Load u32 " + id(named("x")) + ".x");
  EXPECT_EQ(to_string(loaded.next()), id(loaded.next()) + " = IEqual bool " + id(loaded) + " 0u");
  EXPECT_NE(to_string(module).find("Variable " + id(named("x").type()) + " Private\n"), std::string::npos);
}

}  // namespace
}  // namespace hone::ir::test
