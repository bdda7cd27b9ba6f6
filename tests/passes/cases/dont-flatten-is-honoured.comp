// COUNT 1: OpSelectionMerge * DontFlatten
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(binding = 0) buffer Data { uint d[]; };
void main() {
  uint a = d[0];
  [[dont_flatten]] if (a > 3u) a += 1u;
  d[0] = a;
}
