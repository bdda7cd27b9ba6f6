// COUNT 3: SpecId
// COUNT 1: OpLoopMerge
// RUN: 1 -> 2
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(binding = 0) buffer Data { uint d[]; };
layout(constant_id = 0) const int N = 1;
layout(constant_id = 1) const float SCALE = 1.0;
layout(constant_id = 2) const bool ADD = false;
const int TWICE = 2 * N;
void main() {
  uint values[TWICE];
  [[unroll]] for (int i = 0; i < TWICE; i++) values[i] = d[0] + uint(i);
  d[0] = uint(float(values[TWICE - 1]) * SCALE) + (ADD ? 100u : 0u);
}
