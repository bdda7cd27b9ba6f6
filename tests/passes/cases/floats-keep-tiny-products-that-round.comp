// FLAGS: --target-env=vulkan1.2
// COUNT 2: OpFMul
// COUNT 1: Ldexp
#version 460
#extension GL_EXT_spirv_intrinsics : require
spirv_execution_mode(extensions=["SPV_KHR_float_controls"], capabilities=[4468], 4463, 64); // RoundingModeRTZ 64
layout(binding=0) buffer B { double o[]; };
void main() {
  double a = packDouble2x32(uvec2(1u, 0x20000000u)), b = packDouble2x32(uvec2(0u, 0x20080000u));
  double c = packDouble2x32(uvec2(3u, 0u));
  o[0] = a * b;
  o[1] = c * 0.5lf;
  o[2] = ldexp(c, -1);
}
