// The index becomes a constant while the vector is promoted. The code that has it never runs.
// FLAGS: --passes=lower_vars_to_ssa
// NONE: OpVariable * Function
// RUN: 0 -> 3
#version 450
layout(binding = 0) buffer Data { uint d[]; };
void main() {
  uvec2 v = uvec2(1u, 2u);
  uint i = 5u;
  if (d[0] == 7u) v[i] = v[i] + 1u;
  d[0] = v.x + v.y;
}
