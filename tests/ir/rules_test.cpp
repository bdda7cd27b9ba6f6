// Breaks each rule that passes must keep, and expects the verifier or the API to say so.
#include "ir/control_flow.hpp"
#include "ir/pass.hpp"
#include "tests/ir/fixture.hpp"

namespace hone::ir::test {
namespace {

class Breaking : public Fixture {
 protected:
  void SetUp() override {
    load("%v = OpLoad %uint %x\n%c = OpIEqual %bool %v %c0\nOpStore %y %v\nOpReturn");
    number = main.entry().first();
    condition = number.next();
    builder.stand_before(main.entry().terminator());
  }
  void expect_complaint(const std::string& start) {
    invalidate(main);
    const std::string said = complaint();
    EXPECT_TRUE(said.starts_with(start)) << said;
  }

  Value number;
  Value condition;
  Builder builder{module};
};

TEST_F(Breaking, Nothing) { EXPECT_EQ(complaint(), ""); }

TEST_F(Breaking, TheTypesOfWhatPassesCreate) {
  const Type word = number.type();
  const Type pair = module.vector_type(word, 2);
  const Value real = builder.bitcast(module.float_type(32), number);
  const Value vector = builder.construct(pair, {number, number});
  const std::vector<std::tuple<Op, Type, Operands>> wrong{
      {Op::FAdd, real.type(), {real, number}},
      {Op::IAdd, word, {number, vector}},
      {Op::ShiftLeftLogical, word, {number, real}},
      {Op::ULessThan, word, {number, number}},
      {Op::LogicalAnd, condition.type(), {condition, number}},
      {Op::UConvert, word, {number}},
      {Op::ConvertUToF, real.type(), {real}},
      {Op::Bitcast, word, {vector}},
      {Op::Select, word, {number, number, number}},
      {Op::CompositeConstruct, pair, {number}},
      {Op::CompositeExtract, word, {vector, Literal(2)}},
      {Op::CompositeInsert, pair, {real, vector, Literal(0)}},
      {Op::VectorShuffle, pair, {vector, vector, Literal(0), Literal(4)}},
      {Op::VectorExtractDynamic, word, {vector, real}},
      {Op::AccessChain, named("x").type(), {named("a"), module.uint_constant(1)}},
      {Op::Load, pair, {named("x")}},
      {Op::Store, {}, {named("x"), real}},
      {Op::IAddCarry, pair, {number, number}},
      {Op::CopyObject, word, {real}},
  };
  for (const auto& [op, type, operands] : wrong) {
    const Instruction made = builder.emit(op, type, operands);
    expect_complaint("an operand has the wrong type");
    made.erase();
  }
  EXPECT_EQ(complaint(), "");
}

TEST_F(Breaking, WithASelectOfPointers) {
  builder.select(condition, named("x"), named("y"));
  expect_complaint("a phi or select has a type that is not plain data");
}

TEST_F(Breaking, WithAConstantOfAStorageOnlyType) {
  builder.emit(Op::UConvert, number.type(), {module.constant(module.int_type(16, false), 1)});
  expect_complaint("a constant or undefined value has a type that is not plain data");
}

TEST_F(Breaking, WithArithmeticOnAStorageOnlyType) {
  builder.unary(Op::Not, builder.compute(Op::UConvert, module.int_type(16, false), {number}));
  expect_complaint("it computes with a type that the module may only store");
}

TEST_F(Breaking, WithAScalarConditionForVectors) {
  const Type pair = module.vector_type(number.type(), 2);
  builder.emit(Op::Select, pair, {condition, module.constant(pair, 0), module.constant(pair, 1)});
  expect_complaint("it is newer than the module's version");
}

TEST_F(Breaking, WithANewerOpcode) {
  const Value whole = builder.load(named("a"));
  builder.unary(Op::CopyLogical, whole);
  expect_complaint("it is newer than the module's version");
}

TEST_F(Breaking, WithAnOpcodeThatNeedsACapability) {
  builder.emit(Op::GroupNonUniformElect, condition.type(), {module.uint_constant(3)});
  expect_complaint("it needs a capability");
  module.add_capability(Capability::GroupNonUniformVote);  // which implies the one that is needed
  EXPECT_EQ(complaint(), "");
}

TEST_F(Breaking, WithATypeThatNeedsACapability) {
  builder.compute(Op::UConvert, module.int_type(64, false), {number});
  expect_complaint("it needs a capability");
}

TEST_F(Breaking, WithAPhysicalChainInAVariable) {
  const Type block = module.create_struct(std::array{number.type()});
  const Value address = builder.construct(module.vector_type(number.type(), 2), {number, number});
  const Value root = builder.bitcast(module.pointer_type(StorageClass::PhysicalStorageBuffer, block), address);
  const Value chain = builder.access_chain(root, std::array{module.uint_constant(0)});
  builder.store(builder.local_variable(chain.type()), chain);
  expect_complaint("a physical pointer's access chain is used as a value");
}

TEST_F(Breaking, WithASecondUseOfARoundedConversion) {
  const Value rounded = builder.compute(Op::ConvertUToF, module.float_type(32), {number});
  rounded.decorate(Decoration::FPRoundingMode, 1);
  builder.unary(Op::FNegate, rounded);
  expect_complaint("a conversion with FPRoundingMode");
}

TEST_F(Breaking, WithFastMathOnIntegers) {
  builder.unary(Op::Not, number).set_flags(flag::pack_fast_math(0));
  expect_complaint("FPFastMathMode is on an instruction without floats");
}

TEST_F(Breaking, BySpreadingRelaxedPrecision) {
  number.add_flags(flag::relaxed_precision);
  expect_complaint("RelaxedPrecision has spread");
}

TEST_F(Breaking, ByLosingNonUniform) {
  const Value chain = builder.access_chain(named("a"), std::array{module.uint_constant(1), number});
  chain.add_flags(flag::non_uniform);
  builder.load(chain);
  EXPECT_EQ(complaint(), "");
  chain.set_flags(0);
  expect_complaint("NonUniform was lost");
}

TEST_F(Breaking, ByDroppingAMerge) {
  const Diamond diamond = insert_diamond(builder, condition);
  diamond.merge.function().entry().merge_instruction().erase();
  expect_complaint("a selection has no merge");
}

TEST_F(Breaking, ByReturningFromAContinueConstruct) {
  const Loop loop = insert_loop(builder);
  builder.cursor = Cursor::after_block(loop.body);
  builder.branch_if(condition, loop.latch, loop.merge);
  builder.cursor = Cursor::before_block(loop.latch);
  insert_diamond(builder, condition).if_true.terminator().rewrite(Op::Return, {});
  expect_complaint("a continue construct returns");
}

TEST_F(Breaking, WithAnImageOutsideItsBlockOnceItMustBeLegal) {
  const Type sampler(module.intern(Op::TypeSampler, {}));
  const Value variable = module.add_global(Op::Variable, module.pointer_type(StorageClass::UniformConstant, sampler),
                                           {Literal(StorageClass::UniformConstant)});
  const Value loaded = builder.load(variable);
  insert_diamond(builder, condition);
  builder.unary(Op::CopyObject, loaded);
  invalidate(main);
  EXPECT_EQ(complaint(), "");
  verifier->expect_legal_images();
  expect_complaint("an image or sampler is used outside the block that loads it");
}

TEST_F(Breaking, ByMovingAConvergentInstruction) {
  const Value derivative = builder.unary(Op::DPdx, builder.bitcast(module.float_type(32), number));
  const Diamond diamond = insert_diamond(builder, condition);
  EXPECT_THROW(move_to(derivative, Cursor::before_exit(diamond.if_true)), InvalidModule);
}

TEST_F(Breaking, ByViewingAnotherOpcode) {
  EXPECT_THROW(Store{number}, InvalidModule);
  EXPECT_FALSE(number.as<Store>());
  EXPECT_TRUE(number.as<Load>().pointer() == named("x"));
}

using Replacing = Breaking;

TEST_F(Replacing, CarriesNonUniform) {
  const Value marked = builder.unary(Op::Not, number);
  marked.add_flags(flag::non_uniform);
  const Store store(builder.store(named("x"), marked));
  marked.replace_with(number);
  EXPECT_TRUE(store.value().has_flag(flag::non_uniform) && Unary(store.value()).source() == number);
  EXPECT_FALSE(number.has_flag(flag::non_uniform));
}

TEST_F(Replacing, CarriesPrecisionAndFastMathWhereTheyApply) {
  const Value real = builder.bitcast(module.float_type(32), number);
  const Value original = builder.unary(Op::FNegate, real);
  const Flags not_nan = flag::pack_fast_math(1);
  original.set_flags(flag::relaxed_precision | not_nan);
  Builder replacing = Builder::replacing(original);
  EXPECT_EQ(replacing.binary(Op::FSub, real, real).flags(), flag::relaxed_precision | not_nan);
  EXPECT_EQ(replacing.compare(Op::FOrdEqual, real, real).flags(), not_nan);
  EXPECT_EQ(replacing.unary(Op::Not, number).flags(), flag::relaxed_precision);
  EXPECT_EQ(replacing.select(condition, real, original).flags(), flag::relaxed_precision | flag::pack_fast_math(0));
}

TEST_F(Replacing, IsForbiddenApartFromDecorations) {
  number.pin();
  number.annotate(Op::Name, Operands::of_string("number"));
  number.filter_annotations([](Annotation) { return false; });
  EXPECT_TRUE(number.is_pinned());
  EXPECT_FALSE(number.is_decorated());
}

}  // namespace
}  // namespace hone::ir::test
