// CHECK: OpFMul
// CHECK: OpIsNan
// CHECK: OpFUnordNotEqual
// NONE: Fma
#version 450
layout(binding = 0) buffer Data { uint d[]; };
void main() {
  float x = uintBitsToFloat(d[0]);
  d[1] = uint(isnan(1.5 + x * 0.0)) + uint(x != x);
}
