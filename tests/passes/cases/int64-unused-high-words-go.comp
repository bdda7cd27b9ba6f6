// FLAGS: --lower=int64
// NONE: OpIAddCarry
// NONE: OpUMulExtended
// NONE: OpCapability Int64
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(binding = 0) buffer D { uint64_t a, b; uint r; };
void main(){ uint64_t s = a + b; uint64_t p = a * b; r = uint(s) ^ uint(p); }
