// Edges of constant folding. tests/passes/folding_test.cpp compares every operation with the device.
#include "ir/fold/fold.hpp"

#include <cmath>

#include "tests/ir/fixture.hpp"

namespace hone::ir::test {
namespace {

class Folding : public Fixture {
 protected:
  Folding() { module.capabilities = {Capability::Int8, Capability::Int16, Capability::Float16}; }

  Value integer(std::int64_t value, Word width = 32) { return module.constant(module.int_type(width, true), value); }
  Value real(double value, Word width = 32) {
    return module.constant(module.float_type(width), encode_float(value, width));
  }
  static Value apply(Op op, Type type, std::initializer_list<Value> operands) {
    return fold(op, type, {operands.begin(), operands.size()});
  }
  static Value apply(Op op, std::initializer_list<Value> operands) {
    return apply(op, operands.begin()->type(), operands);
  }
};

TEST_F(Folding, GivesRemaindersSpirvsSigns) {
  EXPECT_TRUE(apply(Op::SRem, {integer(-7), integer(3)}) == integer(-1));
  EXPECT_TRUE(apply(Op::SMod, {integer(-7), integer(3)}) == integer(2));
  EXPECT_TRUE(apply(Op::SMod, {integer(7), integer(-3)}) == integer(-2));
  EXPECT_TRUE(apply(Op::FRem, {real(-7), real(3)}) == real(-1));
  EXPECT_TRUE(apply(Op::FMod, {real(-7), real(3)}) == real(2));
}

TEST_F(Folding, LeavesWhatIsUndefined) {
  EXPECT_FALSE(apply(Op::SDiv, {integer(1), integer(0)}));
  EXPECT_FALSE(apply(Op::SDiv, {integer(-128, 8), integer(-1, 8)}));
  EXPECT_FALSE(apply(Op::ShiftLeftLogical, {integer(1), integer(32)}));
  EXPECT_FALSE(apply(Op::BitFieldUExtract, {integer(1), integer(30), integer(3)}));
  EXPECT_FALSE(apply(Op::GlslSClamp, {integer(0), integer(2), integer(1)}));
  EXPECT_FALSE(apply(Op::GlslSqrt, {real(-1)}));
  EXPECT_FALSE(apply(Op::GlslPow, {real(-2), real(2)}));
  EXPECT_FALSE(apply(Op::ConvertFToS, module.int_type(32, true), {real(0x1p31)}));
  EXPECT_TRUE(apply(Op::ConvertFToS, module.int_type(32, true), {real(-0x1p31)}) == integer(INT32_MIN));
}

TEST_F(Folding, TreatsNanAsEachOperationSays) {
  const Value nan = real(NAN);
  EXPECT_EQ(apply(Op::FOrdNotEqual, module.bool_type(), {nan, real(1)}).bits(), 0U);
  EXPECT_EQ(apply(Op::FUnordEqual, module.bool_type(), {nan, real(1)}).bits(), 1U);
  EXPECT_EQ(apply(Op::FUnordLessThan, module.bool_type(), {real(2), real(1)}).bits(), 0U);
  EXPECT_TRUE(apply(Op::GlslNMin, {nan, real(1)}) == real(1));
  EXPECT_TRUE(apply(Op::GlslNClamp, {nan, real(1), real(2)}) == real(1));
  EXPECT_FALSE(apply(Op::GlslFMin, {nan, real(1)}));
}

TEST_F(Folding, RoundsOnce) {
  for (std::uint64_t bits = 0; bits < 0x7c00; ++bits) {
    const double low = decode_float(bits, 16);
    const double high = bits == 0x7bff ? 65536 : decode_float(bits + 1, 16);
    ASSERT_EQ(encode_float(low, 16), bits);
    ASSERT_EQ(encode_float((low + high) / 2, 16), bits + (bits & 1));
  }
  // Through double this would be a tie, and round down.
  EXPECT_TRUE(apply(Op::ConvertSToF, module.float_type(32), {integer((1LL << 60) + (1LL << 36) + 1, 64)}) ==
              real(0x1.000002p60));
  EXPECT_TRUE(apply(Op::QuantizeToF16, {real(1 + 0x1p-12)}) == real(1));
  EXPECT_TRUE(apply(Op::QuantizeToF16, {real(0x1p-20)}) == real(0));
}

TEST_F(Folding, KeepsToExactResultsWhenTold) {
  module.float_rules = {.exact = true, .fold_inexact = false, .fold_denormals = false};
  EXPECT_TRUE(apply(Op::FAdd, {real(1), real(0.5)}) == real(1.5));
  EXPECT_TRUE(apply(Op::FDiv, {real(3), real(4)}) == real(0.75));
  EXPECT_FALSE(apply(Op::FAdd, {real(1), real(0x1p-30)}));
  EXPECT_FALSE(apply(Op::FAdd, {real(1, 64), real(0x1p-60, 64)}));
  EXPECT_FALSE(apply(Op::FDiv, {real(9), real(3)}));
  EXPECT_FALSE(apply(Op::FMul, {real(0x1p-126), real(0.5)}));
  EXPECT_FALSE(apply(Op::GlslSin, {real(1)}));
}

TEST_F(Folding, ComputesPackedAndSaturatingDotProducts) {
  EXPECT_TRUE(apply(Op::SDot, {integer(0x01ff0203), integer(0x02020202)}) == integer(10));
  EXPECT_TRUE(apply(Op::UDot, {integer(0x01ff0203), integer(0x02020202)}) == integer(522));
  EXPECT_TRUE(apply(Op::SUDot, {integer(0xff), integer(0xff)}) == integer(-255));
  EXPECT_TRUE(apply(Op::SDotAccSat, {integer(2), integer(2), integer(INT32_MAX - 1)}) == integer(INT32_MAX));
}

TEST_F(Folding, MakesNoConstantOfAStorageOnlyType) {
  module.capabilities.clear();
  EXPECT_FALSE(apply(Op::FConvert, module.float_type(16), {real(1)}));
}

}  // namespace
}  // namespace hone::ir::test
