// COUNT 2: Fma
// glslang puts no NoContraction on a precise fma, and adding and taking away 4096 must still round 0.1.
#version 450
layout(binding = 0) buffer Data { float x, rounded; };
float affine(float value, float factor, float offset) {
  precise float result = fma(value, factor, offset);
  return result;
}
void main() { rounded = affine(affine(x, 1.0, 4096.0), 1.0, -4096.0); }
