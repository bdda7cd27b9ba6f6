// SPIR-V forbids a negative constant index even where it is never used.
// NONE: OpLoopMerge
// NONE: OpAccessChain * %int_n1
// RUN: 1 5 0 -> 1 6 6
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(binding = 0) buffer Data { int d[]; };
void main() {
  int first = d[0];
  [[unroll]] for (int i = 0; i < 3; i++)
    if (i >= first) d[i] += d[i - 1];
}
