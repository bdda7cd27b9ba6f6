// FLAGS: --strip-unused-interface --lower=int64
// COUNT 2: SpecId
// NONE: OpCapability Int64
// RUN: 32 -> 5
#version 450
#extension GL_ARB_gpu_shader_int64 : require
layout(binding = 0) buffer Data { uint d[]; };
layout(constant_id = 0) const uint64_t USED = 0x500000000ul;
layout(constant_id = 1) const uint64_t UNUSED = 1ul;
void main() { d[0] = uint(USED >> d[0]); }
