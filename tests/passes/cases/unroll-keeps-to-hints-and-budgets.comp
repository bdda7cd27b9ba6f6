// COUNT 3: OpLoopMerge
// RUN: 0 -> 1103
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(binding = 0) buffer Data { uint d[]; };
void main() {
  [[dont_unroll]] for (int i = 0; i < 2; i++) d[0]++;
  for (int i = 0; i < 1; i++) d[0]++;
  for (int i = 0; i < 50; i++) d[0]++;
  [[unroll]] for (int i = 0; i < 1050; i++) d[0]++;
}
