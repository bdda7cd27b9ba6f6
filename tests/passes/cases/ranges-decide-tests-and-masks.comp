// Known bits: the test is always true, the min and the second mask do nothing, and the % is an &.
// NONE: OpBranch
// NONE: UMin
// NONE: OpSMod
// RUN: 30 0 -> 30 16
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer B { uint v[]; };
void main() { uint x = v[0] & 15u; if (x < 16u && gl_LocalInvocationID.x < 64u) v[1] = min(x, 255u) + uint(int(x) % 4); }
