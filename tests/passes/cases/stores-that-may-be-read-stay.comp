// COUNT 3: OpStore
// RUN: 0 0 -> 2 1
#version 450
layout(binding = 0) buffer Data { uint d[]; };
void main() {
  uint i = d[1];
  d[0] = 1u;
  d[1] = d[i];
  d[0] = 2u;
}
