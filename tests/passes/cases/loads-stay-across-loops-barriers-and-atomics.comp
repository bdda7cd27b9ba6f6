// COUNT 5: OpLoad
// RUN: 1 0 -> 9 26
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(binding = 0) buffer Data { uint d[]; };
void main() {
  uint sum = d[0];
  [[dont_unroll]] for (uint i = 0u; i < 3u; i++) d[0] *= 2u;
  sum += d[0];
  barrier();
  sum += d[0];
  atomicAdd(d[0], 1u);
  d[1] = sum + d[0];
}
