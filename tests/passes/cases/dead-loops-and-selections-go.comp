// NONE: OpBranch
// NONE: OpLoad
// RUN: 5 -> 1
#version 450
layout(binding = 0) buffer Data { uint d[]; };
void main() {
  uint unused[4];
  for (uint i = 0u; i < d[0]; i++)
    if (d[0] > i) unused[i & 3u] += i;
  d[0] = 1u;
}
