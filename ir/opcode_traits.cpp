#include "ir/opcode_traits.hpp"

#include <initializer_list>

namespace hone::ir {

constexpr std::array<Traits, opcode_count> opcode_traits = [] {
  using enum Op;
  using namespace trait;
  std::array<Traits, opcode_count> table{};
  const auto set = [&table](Traits traits, std::initializer_list<Op> ops) {
    for (const Op op : ops) table[static_cast<std::uint16_t>(op)] = traits | known;
  };
  const auto add = [&table](Traits traits, std::initializer_list<Op> ops) {
    for (const Op op : ops) table[static_cast<std::uint16_t>(op)] |= traits;
  };
  constexpr Traits alu = pure | speculatable | componentwise;

  // clang-format off
  set(alu | commutative, {IAdd, FAdd, IMul, FMul, LogicalEqual, LogicalNotEqual, LogicalOr, LogicalAnd, IEqual,
      INotEqual, FOrdEqual, FUnordEqual, FOrdNotEqual, FUnordNotEqual, BitwiseOr, BitwiseXor, BitwiseAnd, GlslUMin,
      GlslSMin, GlslUMax, GlslSMax});
  set(alu, { ConvertSToF, ConvertUToF, UConvert, SConvert, FConvert, QuantizeToF16, SNegate,
      FNegate, ISub, FSub, FDiv, FRem, FMod, FmaKHR, VectorTimesScalar, IsNan, IsInf, LogicalNot, Select, UGreaterThan,
      SGreaterThan, UGreaterThanEqual, SGreaterThanEqual, ULessThan, SLessThan, ULessThanEqual, SLessThanEqual,
      FOrdLessThan, FUnordLessThan, FOrdGreaterThan, FUnordGreaterThan, FOrdLessThanEqual, FUnordLessThanEqual,
      FOrdGreaterThanEqual, FUnordGreaterThanEqual, ShiftRightLogical, ShiftRightArithmetic, ShiftLeftLogical, Not,
      BitFieldInsert, BitFieldSExtract, BitFieldUExtract, BitReverse, BitCount, GlslRound, GlslRoundEven, GlslTrunc,
      GlslFAbs, GlslSAbs, GlslFSign, GlslSSign, GlslFloor, GlslCeil, GlslFract, GlslRadians, GlslDegrees, GlslSin,
      GlslCos, GlslTan, GlslAsin, GlslAcos, GlslAtan, GlslSinh, GlslCosh, GlslTanh, GlslAsinh, GlslAcosh, GlslAtanh,
      GlslAtan2, GlslPow, GlslExp, GlslLog, GlslExp2, GlslLog2, GlslSqrt, GlslInverseSqrt, GlslFMin, GlslFMax,
      GlslFClamp, GlslUClamp, GlslSClamp, GlslFMix, GlslStep, GlslSmoothStep, GlslFma, GlslLdexp, GlslFindILsb,
      GlslFindSMsb, GlslFindUMsb, GlslNMin, GlslNMax, GlslNClamp});
  // Dividing by zero, or converting a float that is out of range, is undefined behaviour.
  set(pure | componentwise, {ConvertFToU, ConvertFToS, UDiv, SDiv, UMod, SRem, SMod});
  set(pure | speculatable | commutative, {Dot, IAddCarry, UMulExtended, SMulExtended});
  set(pure | speculatable, {VectorShuffle, CompositeConstruct, CompositeConstructReplicateEXT, CompositeExtract,
      CompositeInsert, CopyObject, CopyLogical, Transpose, Bitcast, ConvertPtrToU, ConvertUToPtr, MatrixTimesScalar,
      VectorTimesMatrix, MatrixTimesVector, MatrixTimesMatrix, OuterProduct, ISubBorrow, SDot, UDot, SUDot, SDotAccSat,
      UDotAccSat, SUDotAccSat, Any, All, ImageSparseTexelsResident, CooperativeMatrixLengthKHR,
      CooperativeMatrixLengthNV, GlslDeterminant, GlslMatrixInverse, GlslModfStruct, GlslFrexpStruct, GlslPackSnorm4x8,
      GlslPackUnorm4x8, GlslPackSnorm2x16, GlslPackUnorm2x16, GlslPackHalf2x16, GlslPackDouble2x32, GlslUnpackSnorm2x16,
      GlslUnpackUnorm2x16, GlslUnpackHalf2x16, GlslUnpackSnorm4x8, GlslUnpackUnorm4x8, GlslUnpackDouble2x32, GlslLength,
      GlslDistance, GlslCross, GlslNormalize, GlslFaceForward, GlslReflect, GlslRefract});
  // An index may be out of range, or a descriptor unbound, where the shader does not run these.
  set(pure, {VectorExtractDynamic, VectorInsertDynamic, AccessChain, InBoundsAccessChain, PtrAccessChain,
      UntypedAccessChainKHR, UntypedInBoundsAccessChainKHR, UntypedPtrAccessChainKHR, UntypedInBoundsPtrAccessChainKHR,
      ArrayLength, UntypedArrayLengthKHR, PtrEqual, PtrNotEqual, PtrDiff, ImageTexelPointer, SampledImage, Image,
      ImageSampleExplicitLod, ImageSampleDrefExplicitLod, ImageSampleProjExplicitLod, ImageSampleProjDrefExplicitLod,
      ImageFetch, ImageQuerySizeLod, ImageQuerySize, ImageQueryLevels, ImageQuerySamples, ImageSparseSampleExplicitLod,
      ImageSparseSampleDrefExplicitLod, ImageSparseFetch, GroupNonUniformBallotBitExtract, GroupNonUniformBallotFindLSB,
      GroupNonUniformBallotFindMSB, CreateTensorLayoutNV, TensorLayoutSetDimensionNV, TensorLayoutSetStrideNV,
      TensorLayoutSliceNV, TensorLayoutSetClampValueNV, TensorLayoutSetBlockSizeNV, CreateTensorViewNV,
      TensorViewSetDimensionNV, TensorViewSetStrideNV, TensorViewSetClipNV});
  // Derivatives, explicit or not: none may move, but one may stand in for a later one in its loop or switch.
  set(pure | convergent, {DPdx, DPdy, Fwidth, DPdxFine, DPdyFine, FwidthFine, DPdxCoarse, DPdyCoarse, FwidthCoarse,
      ImageSampleImplicitLod, ImageSampleDrefImplicitLod, ImageSampleProjImplicitLod, ImageSampleProjDrefImplicitLod,
      ImageSparseSampleImplicitLod, ImageSparseSampleDrefImplicitLod, ImageQueryLod, ImageGather, ImageDrefGather,
      ImageSparseGather, ImageSparseDrefGather, GlslInterpolateAtCentroid, GlslInterpolateAtSample,
      GlslInterpolateAtOffset});
  set(convergent, {GroupNonUniformElect, GroupNonUniformAll, GroupNonUniformAny, GroupNonUniformAllEqual,
      GroupNonUniformBroadcast, GroupNonUniformBroadcastFirst, GroupNonUniformBallot, GroupNonUniformInverseBallot,
      GroupNonUniformBallotBitCount, GroupNonUniformShuffle, GroupNonUniformShuffleXor, GroupNonUniformShuffleUp,
      GroupNonUniformShuffleDown, GroupNonUniformIAdd, GroupNonUniformFAdd, GroupNonUniformIMul, GroupNonUniformFMul,
      GroupNonUniformSMin, GroupNonUniformUMin, GroupNonUniformFMin, GroupNonUniformSMax, GroupNonUniformUMax,
      GroupNonUniformFMax, GroupNonUniformBitwiseAnd, GroupNonUniformBitwiseOr, GroupNonUniformBitwiseXor,
      GroupNonUniformLogicalAnd, GroupNonUniformLogicalOr, GroupNonUniformLogicalXor, GroupNonUniformQuadBroadcast,
      GroupNonUniformQuadSwap, GroupNonUniformQuadAllKHR, GroupNonUniformQuadAnyKHR, GroupNonUniformRotateKHR,
      SubgroupBallotKHR, SubgroupFirstInvocationKHR, SubgroupAllKHR, SubgroupAnyKHR, SubgroupAllEqualKHR,
      SubgroupReadInvocationKHR, CooperativeMatrixMulAddKHR, CooperativeMatrixMulAddNV});
  set(reads, {Load, ImageRead, ImageSparseRead, IsHelperInvocationEXT, ColorAttachmentReadEXT, DepthAttachmentReadEXT,
      StencilAttachmentReadEXT});
  set(reads | convergent, {CooperativeMatrixLoadKHR, CooperativeMatrixLoadNV});
  set(writes, {Store, ImageWrite});
  set(writes | convergent, {CooperativeMatrixStoreKHR, CooperativeMatrixStoreNV});
  // An atomic load counts as a write, since it orders other accesses.
  set(reads | writes, {CopyMemory, MemoryBarrier, AtomicLoad, AtomicStore, AtomicExchange, AtomicCompareExchange,
      AtomicIIncrement, AtomicIDecrement, AtomicIAdd, AtomicISub, AtomicSMin, AtomicUMin, AtomicSMax, AtomicUMax,
      AtomicAnd, AtomicOr, AtomicXor, AtomicFMinEXT, AtomicFMaxEXT, AtomicFAddEXT});
  set(reads | writes | convergent, {ControlBarrier});
  set(0, {Phi, Variable, SelectionMerge, LoopMerge, DebugDeclare, DebugValue, DebugFunctionDefinition});
  set(terminator, {Branch, BranchConditional, Switch, Unreachable});
  set(terminator | reads | writes, {Return, ReturnValue, Kill, TerminateInvocation, IgnoreIntersectionKHR,
      TerminateRayKHR, EmitMeshTasksEXT, AbortKHR});
  
  add(constant, {ConstantTrue, ConstantFalse, Constant, ConstantComposite, ConstantSampler, ConstantNull,
      ConstantCompositeReplicateEXT});
  add(spec_constant, {SpecConstantTrue, SpecConstantFalse, SpecConstant, SpecConstantComposite, SpecConstantOp,
      SpecConstantCompositeReplicateEXT});
  add(indexes, {AccessChain, InBoundsAccessChain});
  add(indexes | starts_with_element, {PtrAccessChain, InBoundsPtrAccessChain});
  add(indexes | untyped_chain, {UntypedAccessChainKHR, UntypedInBoundsAccessChainKHR});
  add(indexes | untyped_chain | starts_with_element, {UntypedPtrAccessChainKHR, UntypedInBoundsPtrAccessChainKHR});
  add(never_takes_pointers, {VectorExtractDynamic, VectorInsertDynamic, VectorShuffle, CompositeConstruct,
      CompositeExtract, CompositeInsert, LoopMerge, SelectionMerge, Branch, BranchConditional, Switch});
  add(rearranges, {VectorShuffle, CompositeConstruct, CompositeExtract, CompositeInsert, CopyObject, Bitcast,
      AccessChain, InBoundsAccessChain});
  add(costly, {UDiv, SDiv, FDiv, UMod, SRem, SMod, FRem, FMod, MatrixTimesScalar, VectorTimesMatrix, MatrixTimesVector,
      MatrixTimesMatrix, OuterProduct, GlslSin, GlslCos, GlslTan, GlslAsin, GlslAcos, GlslAtan, GlslSinh, GlslCosh,
      GlslTanh, GlslAsinh, GlslAcosh, GlslAtanh, GlslAtan2, GlslPow, GlslExp, GlslLog, GlslExp2, GlslLog2, GlslSqrt,
      GlslInverseSqrt, GlslDeterminant, GlslMatrixInverse, GlslLength, GlslDistance, GlslCross, GlslNormalize,
      GlslFaceForward, GlslReflect, GlslRefract});
  add(compares_integers | takes_either_signedness, {IEqual, INotEqual, UGreaterThan, SGreaterThan, UGreaterThanEqual,
      SGreaterThanEqual, ULessThan, SLessThan, ULessThanEqual, SLessThanEqual});
  add(compares_floats, {FOrdEqual, FUnordEqual, FOrdNotEqual, FUnordNotEqual, FOrdLessThan, FUnordLessThan,
      FOrdGreaterThan, FUnordGreaterThan, FOrdLessThanEqual, FUnordLessThanEqual, FOrdGreaterThanEqual,
      FUnordGreaterThanEqual});
  add(ignores_signedness | takes_either_signedness, {SNegate, IAdd, ISub, IMul, ShiftRightLogical, ShiftRightArithmetic,
      ShiftLeftLogical, BitwiseOr, BitwiseXor, BitwiseAnd, Not});
  add(takes_either_signedness, {ConvertSToF, ConvertUToF, UConvert, SConvert});
  add(integer_dot, {SDot, UDot, SUDot});
  add(integer_dot | saturates, {SDotAccSat, UDotAccSat, SUDotAccSat});
  add(sparse, {ImageSparseSampleImplicitLod, ImageSparseSampleExplicitLod, ImageSparseSampleDrefImplicitLod,
      ImageSparseSampleDrefExplicitLod, ImageSparseFetch, ImageSparseGather, ImageSparseDrefGather, ImageSparseRead});
  add(cooperative_memory, {CooperativeMatrixLoadKHR, CooperativeMatrixStoreKHR, CooperativeMatrixLoadNV,
      CooperativeMatrixStoreNV, CooperativeMatrixLoadTensorNV, CooperativeMatrixStoreTensorNV,
      CooperativeMatrixPerElementOpNV});
  add(cooperative_memory | cooperative_vector, {CooperativeVectorLoadNV, CooperativeVectorStoreNV,
      CooperativeVectorMatrixMulNV, CooperativeVectorMatrixMulAddNV, CooperativeVectorOuterProductAccumulateNV,
      CooperativeVectorReduceSumAccumulateNV});
  add(tensor, {TensorReadARM, TensorWriteARM, TensorQuerySizeARM, TensorLayoutSetDimensionNV, TensorLayoutSetStrideNV,
      TensorLayoutSliceNV, TensorLayoutSetClampValueNV, TensorLayoutSetBlockSizeNV, TensorViewSetDimensionNV,
      TensorViewSetStrideNV, TensorViewSetClipNV});
  // clang-format on
  for (Traits& traits : table)
    if (traits & componentwise) traits |= never_takes_pointers;
  table[static_cast<std::uint16_t>(Select)] &= ~never_takes_pointers;
  return table;
}();

}  // namespace hone::ir
