// With both a break and a continue the loop is unrolled, and the array becomes values.
// NONE: OpLoopMerge
// NONE: OpVariable * Function
// RUN: 4 4294967295 5 0 -> 4 4294967295 5 9
// RUN: 4 10 5 0 -> 4 10 5 4
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(binding = 0) buffer B { int v[]; };
void main() { int a[3] = int[](v[0], v[1], v[2]); int s = 0; [[unroll]] for (int i = 0; i < 3; ++i) { if (a[i] < 0) continue; if (a[i] > 9) break; s += a[i]; } v[3] = s; }
