// CHECK: OpIMul
// CHECK: OpLoopMerge
// CHECK: OpLoopMerge
// CHECK: OpUDiv
// RUN: 2 3 0 -> 2 3 30
#version 450
layout(binding = 0) buffer Data { uint d[]; };
void main() {
  uint a = d[0], b = d[1];
  for (uint i = 0u; i < a; i++)
    for (uint j = 0u; j < a; j++) d[2] += (a * b ^ 0u) + b / a + j * 1u;
}
