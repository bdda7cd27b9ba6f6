// NONE: OpIMul
// COUNT 2: OpPhi
// RUN: 3 0 -> 3 3
#version 450
layout(binding = 0) buffer Data { uint d[]; };
void main() {
  uint scale = 1u, sum = 0u;
  for (uint i = 0u; i < d[0]; i++) {
    if (scale != 1u) scale = d[i];
    sum += i * scale;
  }
  d[1] = sum;
}
