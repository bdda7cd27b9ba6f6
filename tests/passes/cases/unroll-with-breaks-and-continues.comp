// NONE: OpLoopMerge
// RUN: 2 0 0 -> 2 203 13
// RUN: 9 0 0 -> 9 615 15
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(binding = 0) buffer Data { uint d[]; };
void main() {
  uint limit = d[0], i;
  [[unroll]] for (i = 0u; i < 6u; i++) {
    d[1] += i;
    if (i == limit) break;
  }
  d[1] += 100u * i;
  [[unroll]] for (i = 0u; i < 6u; i++) {
    if (i == limit) continue;
    d[2] += i;
  }
}
