// FLAGS: --strict-float
// COUNT 2: OpFMul
// COUNT 1: OpFAdd
// CHECK: Sin
#version 450
layout(binding = 0) buffer Data { uint d[]; };
void main() {
  float x = uintBitsToFloat(d[0]), angle = 1.0;
  d[0] = floatBitsToUint(x * 3.0 * 5.0 + 0.0);
  d[1] = floatBitsToUint(sin(angle));
}
