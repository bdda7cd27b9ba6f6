// Cursors, the builder, the loops that passes are made of, and derefs.
#include "ir/analysis/variable_uses.hpp"
#include "ir/control_flow.hpp"
#include "ir/deref.hpp"
#include "ir/pass.hpp"
#include "passes/lower/var_copies.hpp"
#include "tests/ir/fixture.hpp"

namespace hone::ir::test {
namespace {

const char* const add_and_store = R"(
  %v = OpLoad %uint %x
  %sum = OpIAdd %uint %v %c1
  OpStore %y %sum
  OpReturn)";

const char* const counting_loop = R"(
  OpBranch %header
  %header = OpLabel
  %i = OpPhi %uint %c0 %entry %next %latch
  %next = OpIAdd %uint %i %c1
  %more = OpULessThan %bool %next %c3
  OpLoopMerge %merge %latch None
  OpBranchConditional %more %latch %merge
  %latch = OpLabel
  OpBranch %header
  %merge = OpLabel
  OpStore %y %next
  OpReturn)";

bool is_add(Instruction instruction) { return instruction.is(Op::IAdd); }

using Cursors = Fixture;
using Building = Fixture;
using Passes = Fixture;
using Lowering = Fixture;
using Derefs = Fixture;

TEST_F(Cursors, NameThePlacesAroundInstructionsAndBlocks) {
  load(add_and_store);
  const Instruction first = main.entry().first();
  EXPECT_TRUE(Cursor::after(first) == Cursor::before(first.next()));
  EXPECT_TRUE(Cursor::before_block(main.entry()) == Cursor::before(first));
  EXPECT_TRUE(Cursor::after_block(main.entry()) == Cursor::after(main.entry().terminator()));
  EXPECT_FALSE(Cursor::before(first) == Cursor::after(first));
}

TEST_F(Cursors, SkipPhisAndMergeInstructions) {
  load(counting_loop);
  const Block header = nesting(main).loops()[0];
  EXPECT_TRUE(Cursor::after_phis(header).next().is(Op::IAdd));
  EXPECT_TRUE(Cursor::before_exit(header).next().is(Op::LoopMerge));
}

TEST_F(Building, InsertsInOrderAndSurvivesErasingTheNextInstruction) {
  load(add_and_store);
  const Value sum = main.entry().first().next();
  Builder builder(module, Cursor::after(sum));
  const Value product = builder.binary(Op::IMul, sum, sum);
  builder.erase(builder.cursor.next());
  builder.store(named("x"), builder.unary(Op::Not, product));
  EXPECT_EQ(opcodes(), "Load IAdd IMul Not Store Return");
  expect_valid();
}

TEST_F(Building, FoldsConstantsAndSeesThroughConstructs) {
  load(add_and_store);
  Builder builder(main.entry().terminator());
  EXPECT_EQ(builder.binary(Op::IMul, module.uint_constant(6), module.uint_constant(7)).bits(), 42U);
  const Value loaded = main.entry().first();
  const Value pair = builder.construct(module.vector_type(module.uint_type(), 2), {module.uint_constant(1), loaded});
  EXPECT_TRUE(builder.extract(pair, 1) == loaded);
  EXPECT_EQ(opcodes(), "Load IAdd Store CompositeConstruct Return");
}

TEST_F(Building, WidensTheConditionOfAVectorSelectBeforeSpirv14) {
  load(add_and_store);
  Builder builder(main.entry().terminator());
  const Type pair = module.vector_type(module.uint_type(), 2);
  const Value condition = builder.compare(Op::IEqual, main.entry().first(), module.uint_constant(0));
  EXPECT_EQ(
      builder.select(condition, module.constant(pair, 1), module.constant(pair, 2)).operand(0).type().components(), 2U);
  expect_valid();
}

TEST_F(Building, InternsTypesByStrideAndKeepsStructsApart) {
  const Type word = module.uint_type();
  const Value three = module.uint_constant(3);
  EXPECT_TRUE(module.array_type(word, three, 4) == module.array_type(word, three, 4));
  EXPECT_FALSE(module.array_type(word, three, 4) == module.array_type(word, three, 16));
  EXPECT_FALSE(module.create_struct(std::array{word}) == module.create_struct(std::array{word}));
}

TEST_F(Passes, KeepAllAnalysesWithoutProgressAndThePreservedOnesWithIt) {
  load(counting_loop);
  const FunctionAnalyses& analyses = module.analyses(main);
  const auto survivors = [&](Preserves preserves, bool progress) {
    dominance(main);
    nesting(main);
    EXPECT_EQ(for_each_instruction(module, preserves, [&](Builder&, Instruction) { return progress; }), progress);
    return std::string(analyses.order ? "order" : "") + (analyses.dominance ? " dominance" : "") +
           (analyses.nesting ? " loops" : "");
  };
  EXPECT_EQ(survivors(Preserves::nothing, false), "order dominance loops");
  EXPECT_EQ(survivors(Preserves::control_flow, true), "order dominance loops");
  EXPECT_EQ(survivors(Preserves::dominance, true), "order dominance");
  EXPECT_EQ(survivors(Preserves::loops, true), "order loops");
  EXPECT_EQ(survivors(Preserves::block_order, true), "order");
  EXPECT_EQ(survivors(Preserves::nothing, true), "");
}

TEST_F(Passes, VisitEachOldInstructionOnce) {
  load(add_and_store);
  std::string visited;
  for_each_instruction(module, Preserves::control_flow, [&](Builder& builder, Instruction instruction) {
    visited += name_of(instruction.op());
    if (!is_add(instruction)) return false;
    instruction.next().erase();
    builder.cursor = Cursor::after(instruction);
    builder.binary(Op::IAdd, instruction, instruction);
    return true;
  });
  EXPECT_EQ(visited, "LoadIAddReturn");
  EXPECT_EQ(opcodes(), "Load IAdd IAdd Return");
}

TEST_F(Passes, SeeDominanceAndNesting) {
  load(counting_loop);
  const std::span<const Block> blocks = block_order(main).blocks();
  const Block header = blocks[1];
  EXPECT_TRUE(header.continue_target() == blocks[2] && header.merge() == blocks[3]);
  EXPECT_TRUE(dominance(main).parent(blocks[3]) == header);
  EXPECT_FALSE(dominance(main).dominates(blocks[2], blocks[3]));
  EXPECT_TRUE(nesting(main).loop(blocks[2]) == header && nesting(main).in_continue(blocks[2]));
  EXPECT_FALSE(nesting(main).loop(blocks[3]));
}

TEST_F(Passes, NumberTheVariablesOfChosenClasses) {
  load("%local = OpVariable %to_local Function\nOpReturn");
  EXPECT_TRUE(globals_of(module, {StorageClass::Workgroup}).empty());
  VariableNumbering numbers;
  numbers.assign(globals_of(module, {StorageClass::Private}));
  EXPECT_EQ(numbers.size(), 4U);
  EXPECT_EQ(numbers[named("a")], 2U);
  EXPECT_FALSE(numbers.contains(main.entry().first()));
  numbers.assign(locals_of(main));
  EXPECT_EQ(numbers[main.entry().first()], 0U);
  EXPECT_THROW(numbers[named("a")], InvalidModule);
}

TEST_F(Lowering, ErasesAnOriginalThatIsLeftUnused) {
  load(add_and_store);
  EXPECT_TRUE(lower_instructions(module, is_add, [](Builder& builder, Instruction add) -> Lowered {
    return builder.binary(Op::ISub, add.operand(0), builder.unary(Op::SNegate, add.operand(1)));
  }));
  EXPECT_EQ(opcodes(), "Load ISub Store Return");
  expect_valid();
}

TEST_F(Lowering, ReportsChangesInPlaceAndNoChange) {
  load(add_and_store);
  EXPECT_FALSE(lower_instructions(module, is_add, [](Builder&, Instruction) { return Lowered::nothing(); }));
  EXPECT_TRUE(lower_instructions(module, is_add, [](Builder&, Instruction add) {
    add.rewrite(Op::IMul, add.operands());
    return Lowered::in_place();
  }));
  EXPECT_EQ(opcodes(), "Load IMul Store Return");
}

TEST_F(Lowering, LetsTheReplacementUseTheOriginal) {
  load(add_and_store);
  lower_instructions(module, is_add,
                     [](Builder& builder, Instruction add) -> Lowered { return builder.unary(Op::Not, add); });
  EXPECT_EQ(opcodes(), "Load IAdd Not Store Return");
  const Value stored = main.entry().terminator().previous().operand(1);
  EXPECT_TRUE(stored.is(Op::Not) && stored.operand(0).is(Op::IAdd));
  EXPECT_TRUE(module.analyses(main).dominance);
  expect_valid();
}

TEST_F(Lowering, MayAddControlFlowEvenInALoopHeader) {
  load(counting_loop);
  lower_instructions(module, is_add, [&](Builder& builder, Instruction add) -> Lowered {
    const Diamond diamond = insert_diamond(builder, builder.compare(Op::IEqual, add, module.uint_constant(2)));
    return builder.phi(diamond.merge, add.type(),
                       {{module.uint_constant(3), diamond.if_true}, {add, diamond.if_false}});
  });
  EXPECT_FALSE(module.analyses(main).dominance);
  EXPECT_EQ(opcodes(),
            "Branch Phi LoopMerge Branch IAdd IEqual SelectionMerge BranchConditional Branch Branch "
            "Phi ULessThan BranchConditional Branch Store Return");
  expect_valid();
}

TEST_F(Derefs, FlattenChainsAndTellPathsApart) {
  load(R"(
    %inner = OpAccessChain %to_array %a %c1
    %leaf = OpAccessChain %to_uint %inner %c2
    OpReturn)");
  const Deref leaf(main.entry().terminator().previous());
  ASSERT_EQ(leaf.steps().size(), 2U);
  EXPECT_TRUE(leaf.root() == named("a") && leaf.type() == module.uint_type());
  EXPECT_EQ(leaf.steps()[0].kind, DerefStep::Kind::member);
  EXPECT_EQ(leaf.steps()[1].kind, DerefStep::Kind::element);
  const Deref array = Deref(named("a")).member(1);
  EXPECT_TRUE(leaf == array.child(2));
  EXPECT_FALSE(paths_may_overlap(leaf, array.child(1)));
  EXPECT_TRUE(paths_may_overlap(leaf, array) && paths_may_overlap(leaf, array.wildcard()));
}

TEST_F(Derefs, FollowersReuseTheLeaderOnlyUnderTheSameParent) {
  load("%leaf = OpAccessChain %to_uint %a %c1 %c2\nOpReturn");
  const Value chain = main.entry().first();
  Builder builder(main.entry().terminator());
  EXPECT_TRUE(Deref(named("a")).member(1).follow(Deref(chain)).pointer(builder) == chain);
  const Value other = Deref(named("b")).member(1).follow(Deref(chain)).pointer(builder);
  EXPECT_TRUE(other.operand(0) == named("b") && other.operand(2).bits() == 2U);
  expect_valid();
}

TEST_F(Derefs, WildcardsExpandInCopies) {
  load("OpReturn");
  Builder builder(main.entry().terminator());
  const Deref target = Deref(named("a")).member(1).wildcard();
  EXPECT_THROW(target.pointer(builder), InvalidModule);
  passes::copy_leaves(builder, target, Deref(named("b")).member(1).wildcard());
  EXPECT_EQ(opcodes(),
            "AccessChain Load AccessChain Load AccessChain Load AccessChain Store AccessChain Store AccessChain Store "
            "Return");
  const Instruction last = main.entry().terminator().previous();
  EXPECT_TRUE(Deref(last.operand(0)) == Deref(named("a")).member(1).child(2));
  EXPECT_TRUE(Deref(last.operand(1).operand(0)) == Deref(named("b")).member(1).child(2));
  expect_valid();
}

// Unvalidated input can leave a pass without a value that any valid module has.
TEST(Handle, ReadsAsErasedAndCannotBeChangedIfItNamesNothing) {
  const Value nothing;
  EXPECT_TRUE(nothing.is_erased());
  EXPECT_FALSE(nothing.type() || nothing.current() || nothing.block() || nothing.next());
  EXPECT_FALSE(nothing.type().is_plain_data());
  EXPECT_THROW(std::ignore = nothing.operand(0), InvalidModule);
  EXPECT_THROW(std::ignore = nothing.module(), InvalidModule);
  EXPECT_THROW(nothing.pin(), InvalidModule);
  EXPECT_THROW(nothing.set_operands({}), InvalidModule);
  EXPECT_THROW(nothing.decorate(Decoration::Flat), InvalidModule);
}

}  // namespace
}  // namespace hone::ir::test
