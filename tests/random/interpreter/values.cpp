// The instructions that have a result.
#include <algorithm>
#include <cfenv>

#include "tests/random/interpreter/machine.hpp"

namespace hone::random::interpreter {
namespace {

using namespace spv;

Value bitcast(const Value& from, Value result) {
  const Word step = std::min(from[0].width, result[0].width);
  for (Lane& lane : result) lane.is_defined = true;
  for (Word bit = 0; bit < from.size() * from[0].width; bit += step) {
    const Lane source = from[bit / from[0].width];
    Lane& target = result[bit / result[0].width];
    target.bits |= Lane::of(source.bits >> bit % source.width, step).bits << bit % target.width;
    target.is_defined &= source.is_defined;
  }
  return result;
}

Value converted(Value floats, Word width) {
  for (Lane& lane : floats) lane = evaluate(OpFConvert, width, lane);
  return floats;
}

// A vector is a matrix of one row.
Value matrix_times_vector(const Value& matrix, const Value& vector) {
  const Word width = vector[0].width;
  Value result(matrix.size() / vector.size(), Lane::of(0, width));
  for (std::size_t i = 0; i < matrix.size(); ++i) {
    const Lane product = evaluate(OpFMul, width, matrix[i], vector[i / result.size()]);
    result[i % result.size()] = evaluate(OpFAdd, width, result[i % result.size()], product);
  }
  return result;
}

Lane length(const Value& vector) {
  return evaluate(first_extended_op + GLSLstd450Sqrt, vector[0].width, matrix_times_vector(vector, vector)[0]);
}

}  // namespace

std::ptrdiff_t Machine::first_scalar(Word type, Words path) const {
  if (path.empty()) return 0;
  const Type::Member& member = types_[type].members[path[0]];
  return static_cast<std::ptrdiff_t>(member.first_scalar) + first_scalar(member.type, path.subspan(1));
}

Value Machine::in_two_halves(const Instruction& at, Value result) {
  const std::size_t half = result.size() / 2;
  for (std::size_t i = 0; i < half; ++i) {
    const auto widen = [&](Word id) {
      return evaluate(at.op == OpSMulExtended ? OpSConvert : OpUConvert, 64, value(id)[i]);
    };
    const Word op = at.op == OpIAddCarry ? OpIAdd : at.op == OpISubBorrow ? OpISub : OpIMul;
    const Lane whole = evaluate(op, 64, widen(at.operands[0]), widen(at.operands[1]));
    result[i] = {whole.bits & ~0U, 32, whole.is_defined};
    result[half + i] = {whole.bits >> (op == OpISub ? 63 : 32), 32, whole.is_defined};
  }
  return result;
}

Value Machine::by_component(const Instruction& at, Value result) {
  const Words in = at.operands;
  const bool rounds = at.op == OpFAdd || at.op == OpFSub || at.op == OpFMul || at.op == OpVectorTimesScalar;
  // Phones compute these in halves.
  const bool is_relaxed = rounds && has_relaxed_precision_ && decoration(at.id, DecorationRelaxedPrecision);
  const bool is_toward_zero = rounds && rounds_doubles_toward_zero_ && result[0].width == 64;
  if (is_toward_zero) std::fesetround(FE_TOWARDZERO);
  for (std::size_t i = 0; i < result.size(); ++i) {
    const auto operand = [&](std::size_t n) {
      return n < in.size() ? value(in[n]).at(i % value(in[n]).size()) : Lane();
    };
    const auto half = [&](std::size_t n) { return evaluate(OpFConvert, 16, operand(n)); };
    result[i] = is_relaxed ? evaluate(OpFConvert, result[i].width, evaluate(at.op, 16, half(0), half(1)))
                           : evaluate(at.op, result[i].width, operand(0), operand(1), operand(2), operand(3));
  }
  if (is_toward_zero) std::fesetround(FE_TONEAREST);
  return result;
}

Value Machine::compute(const Instruction& at) {
  const Words in = at.operands;
  switch (at.op) {
    case OpVariable: return variable(at);
    case OpLoad: return load(in[0], in.subspan(1));
    case OpAccessChain:
    case OpInBoundsAccessChain: return access_chain(in);
    case OpSpecConstantOp: return compute({in[0], at.type, at.id, in.subspan(1)});
    case OpExtInst: return compute({first_extended_op + in[1], at.type, at.id, in.subspan(2)});
    default: break;
  }
  if (at.op >= OpAtomicLoad && at.op <= OpAtomicXor) return atomic(at);
  if (at.op == OpImageTexelPointer || (at.op >= OpSampledImage && at.op <= OpImageQuerySamples))
    return image_operation(at);

  Value result;
  result.reserve(types_[at.type].scalars.size());
  for (const Type::Scalar scalar : types_[at.type].scalars) result.emplace_back(0, scalar.width, false);
  const auto joined = [&](Words ids) {
    Value all;
    for (const Word id : ids) all.insert(all.end(), value(id).begin(), value(id).end());
    return all;
  };
  switch (at.op) {
    case OpUndef: return result;
    case OpConstantTrue:
    case OpSpecConstantTrue: return {Lane::of(1, 1)};
    case OpConstantFalse:
    case OpSpecConstantFalse:
    case OpConstantNull:
      for (Lane& lane : result) lane.is_defined = true;
      return result;
    case OpConstant:
    case OpSpecConstant: return {Lane::of(std::uint64_t{in.back()} << 32 | in[0], result[0].width)};
    case OpConstantComposite:
    case OpSpecConstantComposite:
    case OpCompositeConstruct:
    case OpCopyObject:
    case OpCopyLogical: return joined(in);
    case OpIsHelperInvocationEXT: return {Lane::of(self_->is_helper, 1)};
    case OpArrayLength:
      return {Lane::of(types_[types_[type_of(in[0]).pointee].members[in[1]].type].members.size(), 32)};
    case OpCompositeExtract:
      std::copy_n(value(in[0]).begin() + first_scalar(definition(in[0]).type, in.subspan(1)), result.size(),
                  result.begin());
      return result;
    case OpCompositeInsert:
      result = value(in[1]);
      std::ranges::copy(value(in[0]), result.begin() + first_scalar(at.type, in.subspan(2)));
      return result;
    case OpVectorShuffle: {
      const Value both = joined(in.first(2));
      for (std::size_t i = 0; i < result.size(); ++i)
        if (in[2 + i] != ~0U) result[i] = both[in[2 + i]];
      return result;
    }
    case OpVectorExtractDynamic:
    case OpVectorInsertDynamic: {
      const Lane index = value(in.back())[0];
      if (!index.is_defined || index.bits >= value(in[0]).size()) return result;
      if (at.op == OpVectorExtractDynamic) return {value(in[0])[index.bits]};
      (result = value(in[0]))[index.bits] = value(in[1])[0];
      return result;
    }
    case OpBitcast:
    case OpConvertPtrToU:
    case OpConvertUToPtr:
    case first_extended_op + GLSLstd450PackDouble2x32:
    case first_extended_op + GLSLstd450UnpackDouble2x32: return bitcast(value(in[0]), result);
    case first_extended_op + GLSLstd450PackHalf2x16: return bitcast(converted(value(in[0]), 16), result);
    case first_extended_op + GLSLstd450UnpackHalf2x16: return converted(bitcast(value(in[0]), Value(2, {0, 16})), 32);
    case first_extended_op + GLSLstd450Length: return {length(value(in[0]))};
    case first_extended_op + GLSLstd450Normalize:
      for (Lane& lane : result = value(in[0])) lane = evaluate(OpFDiv, lane.width, lane, length(value(in[0])));
      return result;
    case OpTranspose: return {value(in[0])[0], value(in[0])[2], value(in[0])[1], value(in[0])[3]};
    case OpDot:
    case OpMatrixTimesVector: return matrix_times_vector(value(in[0]), value(in[1]));
    case OpAny:
    case OpAll:
      result[0] = value(in[0])[0];
      for (const Lane lane : value(in[0]))
        result[0] = evaluate(at.op == OpAny ? OpLogicalOr : OpLogicalAnd, 1, result[0], lane);
      return result;
    case OpIAddCarry:
    case OpISubBorrow:
    case OpUMulExtended:
    case OpSMulExtended: return in_two_halves(at, std::move(result));
    default: return by_component(at, std::move(result));
  }
}

}  // namespace hone::random::interpreter
