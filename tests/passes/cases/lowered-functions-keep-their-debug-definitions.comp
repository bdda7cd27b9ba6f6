// A DebugFunctionDefinition names a function, whose type is that of its result.
// FLAGS: -O0 -gVS --target-env=vulkan1.2 --lower=float16,int16,int8,float64,int64
// NONE: OpTypeFloat 16
// NONE: OpTypeFloat 64
// NONE: OpTypeInt 8
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer Data { uint w[5]; };
float16_t a(uint x) { return float16_t(x); }
int16_t b(uint x) { return int16_t(x); }
u8vec2 c(uint x) { return u8vec2(x); }
double d(uint x) { return double(x); }
uint64_t e(uint x) { return uint64_t(x); }
void main() { w = uint[5](uint(a(w[0])), uint(b(w[1])), uint(c(w[2]).y), uint(d(w[3])), uint(e(w[4]))); }
