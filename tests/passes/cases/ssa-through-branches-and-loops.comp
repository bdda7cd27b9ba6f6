// FLAGS: --passes=lower_vars_to_ssa
// NONE: OpVariable * Function
// CHECK: OpPhi
// RUN: 4 0 -> 4 33
#version 450
layout(binding = 0) buffer Data { uint d[]; };
void main() {
  uint sum = 0u;
  uvec2 pair = uvec2(1u);
  for (uint i = 0u; i < d[0]; i++) {
    if (i == 2u) continue;
    pair[i & 1u] += 3u;
    sum += pair.x + pair.y * 1u;
  }
  d[1] = sum + 9u;
}
