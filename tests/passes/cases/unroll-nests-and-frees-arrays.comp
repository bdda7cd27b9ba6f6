// NONE: OpLoopMerge
// NONE: OpVariable * Function
// RUN: 2 -> 140
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(binding = 0) buffer Data { uint d[]; };
void main() {
  uint sums[8];
  [[unroll]] for (int i = 0; i < 8; i++) {
    sums[i] = 0u;
    [[unroll]] for (int j = 0; j < i; j++) sums[i] += d[0] + uint(j);
  }
  uint total = 28u;
  [[unroll]] for (int i = 7; i >= 0; i--) total += sums[i];
  d[0] = total;
}
