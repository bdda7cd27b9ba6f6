// glslang marks only the sum.
// CHECK: FMix
// CHECK: Pow
#version 450
layout(binding = 0) buffer Data { float x, y; };
void main() {
  precise float sum = mix(x, y, 0.0) + pow(x, 2.0);
  x = sum;
}
