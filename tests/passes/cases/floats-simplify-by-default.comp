// COUNT 1: OpFMul
// NONE: OpFAdd
#version 450
layout(binding = 0) buffer Data { uint d[]; };
void main() {
  float x = uintBitsToFloat(d[0]);
  d[0] = floatBitsToUint(x * 3.0 * 5.0 + 0.0);
}
