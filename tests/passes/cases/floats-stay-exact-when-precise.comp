// COUNT 3: NoContraction
// COUNT 2: OpFMul
#version 450
layout(binding = 0) buffer Data { uint d[]; };
void main() {
  precise float x = uintBitsToFloat(d[0]) * 3.0 * 5.0 + 0.0;
  d[0] = floatBitsToUint(x);
}
