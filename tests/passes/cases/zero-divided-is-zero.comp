// 0 % x and 0 / x are 0.
// NONE: OpUDiv
// NONE: OpUMod
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer B { uint v[]; };
uint rem(uint a, uint b) { return a % b; }
uint quot(uint a, uint b) { return a / b; }
void main() { uint i = gl_GlobalInvocationID.x; v[i] = rem(0, v[i]) + quot(0, v[i + 1]); }
