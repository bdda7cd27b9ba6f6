// FLAGS: --target-env=vulkan1.3
// NEEDS: GL_EXT_control_flow_attributes2
// NONE: MinIterations
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_control_flow_attributes2 : require
layout(binding=0) buffer B { uint v[]; };
void main() {
  uint i = 0;
  [[unroll, min_iterations(4), iteration_multiple(4)]] do { if (v[i] == 0) { v[9]++; continue; } if (v[i]==7) {v[10]++; if (v[11]==0) continue;} v[8] += i; } while (++i < 4);
}
