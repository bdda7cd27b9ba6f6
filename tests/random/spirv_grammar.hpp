// The straight-line patterns of random SPIR-V. Instructions end at a semicolon; `a b c` is one of the words.
//
// The generator keeps a few registers, each of which names the SSA value that it now holds. Their types are u uint,
// p bool, v uvec4, s the struct {uint, uint[3], uvec2} and q a 64-bit uint. For a type x:
//   $rx  reads a register, or a constant      $wx  a new id, written to a register once the pattern ends
//   $@x  a pointer to an x, or with a, to a uint[3]      $tN  a temporary      $[N  an index below N
//   $ku  a constant      $@b  a pointer to a word of the invocation's slot in the buffer
#pragma once

#include <string_view>

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long patterns go on in the next line
namespace hone::random::grammar {

inline constexpr std::string_view operations[] = {
    "$wu = `OpIAdd OpISub OpIMul OpBitwiseXor OpBitwiseOr OpBitwiseAnd` %u $ru $ru",
    "$wu = `OpIAdd OpISub OpIMul OpBitwiseXor` %u $ru $ku",
    "$t0 = OpIMul %u $ru %u31; $wu = OpIAdd %u $t0 $ru",
    // Signedness may change from operand to result.
    "$t0 = `OpIAdd OpISub OpIMul OpBitwiseAnd OpBitwiseOr OpBitwiseXor` %i $ru `$ru %i0 %i1 %i_1`;"
    "$wu = `OpIAdd OpISub OpIMul OpBitwiseAnd OpBitwiseXor` %u $t0 `$ru $t0 %i0 %i1 %i_1`",
    "$t0 = `OpSNegate OpNot OpBitcast` %i $ru; $wu = `OpSNegate OpNot OpBitcast` %u $t0",
    "$t0 = `OpShiftLeftLogical OpShiftRightLogical OpShiftRightArithmetic` `%u %i` $ru `%u0 %i1 %u3 %u31`;"
    "$wu = `OpShiftLeftLogical OpShiftRightLogical OpShiftRightArithmetic` %u $t0 `%u0 %i1 %u3 %u31`",
    "$t0 = OpBitwiseAnd %u $ru %u255; $wu = `OpSRem OpSMod OpSDiv OpUDiv OpUMod` %u $t0 `%u1 %u3 %u4`",
    "$t0 = OpExtInst %i %glsl `UMin SMin UMax SMax` $ru `$ru %i0 %i_1`;"
    "$wu = OpExtInst %u %glsl `UMin SMin UMax SMax` $t0 `$ru %i1 %i_1`",
    "$t0 = `OpIAddCarry OpISubBorrow OpUMulExtended OpSMulExtended` %pair $ru $ru;"
    "$wu = OpCompositeExtract %u $t0 `0 1`",
    "$wu = OpCopyObject %u $ru",
    "$wu = OpSelect %u $rp $ru $ru",
    "$wp = `OpULessThan OpSLessThan OpIEqual OpINotEqual OpUGreaterThanEqual OpSGreaterThan` %p $ru $ru",
    "$wp = `OpLogicalAnd OpLogicalOr OpLogicalEqual OpLogicalNotEqual` %p $rp $rp",
    "$wp = OpLogicalNot %p $rp",
    "$wv = OpVectorShuffle %v $rv $rv `0 4 3` `1 5 0` `2 6 7` `3 7 1`",
    "$t0 = OpVectorShuffle %v $rv $rv `0 5` 4294967295 `2 4` `3 6`; $wv = OpCompositeInsert %v $ru $t0 1",
    "$t0 = OpCompositeInsert %v2 $ru %undef_v2 0; $t1 = OpCompositeInsert %v2 $ru $t0 1;"
    "$wv = OpCompositeConstruct %v $ru $t1 $ru",
    "$wv = OpVectorInsertDynamic %v $rv $ru $[4",
    "$wu = OpVectorExtractDynamic %u $rv $[4",
    "$wv = OpCompositeInsert %v $ru $rv `0 1 2 3`",
    "$wu = OpCompositeExtract %u $rv `0 1 2 3`",
    "$wv = `OpIAdd OpIMul OpBitwiseXor` %v $rv $rv",
    "$ws = OpCompositeInsert %s $ru $rs `1 2` `0 1`",
    "$ws = OpCompositeInsert %s $ru $rs 0",
    "$wu = OpCompositeExtract %u $rs `1 2` `0 1`",
    "$t0 = OpCompositeExtract %a $rs 1; $t1 = OpCompositeInsert %a $ru $t0 `0 2`; $ws = OpCompositeInsert %s $t1 $rs 1",
    "$t0 = OpCompositeExtract %a $rs 1; $t1 = OpVectorShuffle %v2 $rv $rv `0 5` `1 6`;"
    "$ws = OpCompositeConstruct %s $ru $t0 $t1",
    "OpStore $@u $ru",
    "OpStore $@u $ru",
    "$wu = OpLoad %u $@u",
    "$wu = OpLoad %u $@u",
    "$t0 = OpLoad %u $@u `None Volatile Nontemporal`; $wu = OpIAdd %u $t0 $ru",
    "OpStore $@s $rs",
    "$ws = OpLoad %s $@s",
    "$t0 = OpLoad %s $@s; OpStore $@u $ru; OpStore $@s $t0; $ws = OpLoad %s $@s",
    "$t0 = OpLoad %a $@a; OpStore $@s $rs; OpStore $@a $t0; $wu = OpLoad %u $@u",
    "OpCopyMemory $@s $@s",
    "OpCopyMemory $@a $@a",
    "OpCopyMemory `$@u $@b` `$@u $@b`",
    "OpStore $@b $ru",
    "OpStore $@b $ru",
    "$wu = OpLoad %u $@b",
    "$wu = `OpAtomicIAdd OpAtomicExchange` %u $@b %u1 %u0 $ru",
};

inline constexpr std::string_view wide_operations[] = {
    "$wq = `OpIAdd OpISub OpIMul OpBitwiseXor` %q $rq $rq",
    "$wq = `OpUConvert OpSConvert` %q $ru",
    "$t0 = OpVectorShuffle %v2 $rv $rv `0 5` `1 6`; $wq = OpBitcast %q $t0",
    "$t0 = `OpShiftRightLogical OpShiftRightArithmetic OpShiftLeftLogical` %q $rq `%u1 %u31 %u32 %u35`;"
    "$wu = OpUConvert %u $t0",
    "$wp = `OpULessThan OpSLessThan OpIEqual` %p $rq $rq",
    "$t0 = OpShiftLeftLogical %u $ru `%q1 %null_q`; $wu = `OpShiftLeftLogical OpShiftRightLogical` %u $t0 `%u1 %q1`",
    "$wq = OpSelect %q $rp $rq $rq",
};

// From SPIR-V 1.4 on.
inline constexpr std::string_view new_operations[] = {
    "$ws = OpSelect %s $rp $rs $rs",
    "$wv = OpSelect %v $rp $rv $rv",
    "$t0 = OpCopyLogical %twin $rs; $t1 = OpCompositeInsert %twin $ru $t0 1 `0 1`; $ws = OpCopyLogical %s $t1",
};

inline constexpr std::string_view conditions[] = {
    "$t0 = OpBitwiseAnd %u `$ru %id` `%u1 %u2 %u3`; $wp = `OpIEqual OpINotEqual` %p $t0 %u0",
    "$wp = `OpULessThan OpSGreaterThan OpINotEqual` %p $ru $ru",
};

// Each is `id = rest`, and may use those above it. Only those that a program uses are written.
inline constexpr std::string_view declarations[] = {
    "%void = OpTypeVoid",
    "%p = OpTypeBool",
    "%u = OpTypeInt 32 0",
    "%i = OpTypeInt 32 1",
    "%q = OpTypeInt 64 0",
    "%v2 = OpTypeVector %u 2",
    "%v3 = OpTypeVector %u 3",
    "%v = OpTypeVector %u 4",
    "%true = OpConstantTrue %p",
    "%false = OpConstantFalse %p",
    "%u0 = OpConstant %u 0",
    "%u1 = OpConstant %u 1",
    "%u2 = OpConstant %u 2",
    "%u3 = OpConstant %u 3",
    "%u4 = OpConstant %u 4",
    "%u8 = OpConstant %u 8",
    "%u31 = OpConstant %u 31",
    "%u32 = OpConstant %u 32",
    "%u35 = OpConstant %u 35",
    "%u255 = OpConstant %u 255",
    "%top = OpConstant %u 0x80000000",
    "%ones = OpConstant %u 0xffffffff",
    "%also1 = OpConstant %u 1",
    "%i0 = OpConstant %i 0",
    "%i1 = OpConstant %i 1",
    "%i_1 = OpConstant %i -1",
    "%q1 = OpConstant %q 1",
    "%tuned = OpSpecConstant %u 2",
    "%derived = OpSpecConstantOp %u IAdd %tuned %u1",
    "%group_width = OpSpecConstant %u 8",
    "%one_invocation = OpConstantComposite %v3 %u1 %u1 %u1",
    "%group_size = OpSpecConstantOp %v3 CompositeInsert %group_width %one_invocation 0",
    "%a = OpTypeArray %u %u3",
    "%s = OpTypeStruct %u %a %v2",
    "%twin = OpTypeStruct %u %a %v2",
    "%pair = OpTypeStruct %u %u",
    "%null_u = OpConstantNull %u",
    "%null_p = OpConstantNull %p",
    "%null_q = OpConstantNull %q",
    "%null_v = OpConstantNull %v",
    "%null_v2 = OpConstantNull %v2",
    "%null_s = OpConstantNull %s",
    "%some_u = OpConstant %u 77",
    "%some_p = OpConstantTrue %p",
    "%some_q = OpConstant %q 0x1fffffffe",
    "%some_v = OpConstantComposite %v %u1 %null_u %u3 %ones",
    "%some_a = OpConstantComposite %a %u4 %u8 %u31",
    "%some_s = OpConstantComposite %s %u2 %some_a %null_v2",
    "%undef_v2 = OpUndef %v2",
    "%Function_u = OpTypePointer Function %u",
    "%Function_a = OpTypePointer Function %a",
    "%Function_s = OpTypePointer Function %s",
    "%Private_u = OpTypePointer Private %u",
    "%Private_a = OpTypePointer Private %a",
    "%Private_s = OpTypePointer Private %s",
    "%global_u = OpVariable %Private_u Private %some_u",
    "%global_s = OpVariable %Private_s Private %some_s",
    "%calls_u = OpVariable %Private_u Private %u0",
    "%Input_u = OpTypePointer Input %u",
    "%index = OpVariable %Input_u Input",
    "%words = OpTypeRuntimeArray %u",
    "%block = OpTypeStruct %words",
    "%Buffer_block = OpTypePointer StorageBuffer %block",
    "%Buffer_u = OpTypePointer StorageBuffer %u",
    "%first = OpVariable %Buffer_block StorageBuffer",
    "%second = OpVariable %Buffer_block StorageBuffer",
    "%main_type = OpTypeFunction %void",
    "%helper_type = OpTypeFunction %u %u %Function_s",
};

// Written where their target is.
inline constexpr std::string_view decorations[] = {
    "%index BuiltIn LocalInvocationIndex",
    "%tuned SpecId 0",
    "%group_width SpecId 5",
    "%words ArrayStride 4",
    "%block Block",
    "%first DescriptorSet 0",
    "%first Binding 1",
    "%first Aliased",
    "%second DescriptorSet 0",
    "%second Binding 2",
    "%second Aliased",
};

}  // namespace hone::random::grammar
// NOLINTEND(bugprone-suspicious-missing-comma)
