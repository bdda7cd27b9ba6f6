// COUNT 1: OpSelectionMerge
// CHECK: OpSelect %uint
// CHECK: OpSelectionMerge
// CHECK: OpUDiv
// RUN: 7 0 -> 8 0
#version 450
layout(binding = 0) buffer Data { uint d[]; };
void main() {
  uint a = d[0], b = d[1];
  if (a > 3u) a += 1u; else a *= 2u;
  if (b != 0u) a /= b;
  d[0] = a;
}
