// NONE: OpBranch
// NONE: OpSwitch
// RUN: 0 0 0 -> 0 3 4
#version 450
layout(binding = 0) buffer Data { uint d[]; };
void main() {
  uint mode = 2u;
  switch (mode) {
    case 1u: d[0] = 1u;
    case 2u: d[1] = 1u;
    case 3u: d[1] += 2u; break;
    default: d[0] = 9u;
  }
  do { d[2] = 4u; } while (mode < 2u);
}
