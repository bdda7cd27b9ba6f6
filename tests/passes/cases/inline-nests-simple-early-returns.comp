// NONE: OpSwitch
// NONE: OpBranch
// RUN: 0 -> 7
// RUN: 20 -> 9
// RUN: 4 -> 5
#version 450
layout(binding = 0) buffer Data { uint d[]; };
uint pick(uint x) {
  if (x == 0u) return 7u;
  if (x > 9u) return 9u;
  return x + 1u;
}
void main() {
  d[0] = pick(d[0]);
}
