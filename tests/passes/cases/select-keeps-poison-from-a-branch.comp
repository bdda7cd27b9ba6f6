// The shift is poison from 32 on.
// NONE: OpLogicalAnd
// COUNT 1: OpSelect %bool
#version 450
layout(push_constant) uniform P { uint mask; };
layout(binding = 0) buffer B { uint v[]; };
layout(local_size_x = 64) in;
void main() {
  uint n = gl_LocalInvocationIndex;
  if (n < 32u && ((mask >> n) & 1u) != 0u) v[n] = 1u;
}
