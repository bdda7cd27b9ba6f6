// Some drivers round twice when they convert an unsigned word whose top bit is set.
// FLAGS: --lower=int64
// NONE: OpConvertUToF
// RUN: 100663301 0 0x80000081 -> 0x4cc00001 0x4f000001 0x4cc00001
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(binding = 0) buffer Data { uint word[]; };
void main() {
  uint64_t whole = pack64(uvec2(word[0], word[1]));
  word[0] = floatBitsToUint(float(whole));
  word[1] = floatBitsToUint(float(uint64_t(word[2])));
  word[2] = floatBitsToUint(float(int64_t(whole)));
}
