// FLAGS: --target-env=vulkan1.2 --specialize 0=1.5 --specialize 1=-0.25 --specialize 2=0x3c00 --specialize 3=3
// NONE: OpSpecConstant
// COUNT 1: OpConstant %float 1.5
// COUNT 1: OpConstant %double -0.25
// COUNT 1: OpConstant %half 0x1p+0
// COUNT 1: OpTypeArray %float %int_3
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(constant_id = 0) const float single = 0.0;
layout(constant_id = 1) const double wide = 0.0;
layout(constant_id = 2) const float16_t narrow = 0.0hf;
layout(constant_id = 3) const int count = 1;
layout(binding = 0) buffer Data { double d; float f; float16_t h; int i; };
void main() {
  f = single;
  d = wide;
  h = narrow;
  barrier();
  float values[count];
  values[i] = f;
  f = values[i ^ 1];
}
