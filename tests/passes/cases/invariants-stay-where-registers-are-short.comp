// Each address that left the loop would hold a register throughout it.
// CHECK: OpLoopMerge
// CHECK: OpBitwiseXor * %uint_37
// CHECK: OpBitwiseXor * %uint_74
// CHECK: OpBitwiseXor * %uint_111
#version 450
layout(local_size_x = 256) in;
layout(binding = 0) buffer B { float v[]; };
layout(push_constant) uniform P { uint n; };
shared float s[1024];
#define STEP(j) s[t ^ (j * 37u)] = x; barrier(); x += s[(t + j * 5u) & 63u]; barrier();
void main() {
  uint t = gl_LocalInvocationID.x;
  float x = v[t];
  for (uint k = 0; k < n; k++) {
    STEP(1u) STEP(2u) STEP(3u) STEP(4u) STEP(5u) STEP(6u) STEP(7u) STEP(8u)
    STEP(9u) STEP(10u) STEP(11u) STEP(12u) STEP(13u) STEP(14u) STEP(15u) STEP(16u)
  }
  v[t] = x;
}
