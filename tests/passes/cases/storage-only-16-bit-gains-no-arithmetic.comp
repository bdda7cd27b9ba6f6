// The optimized module is valid without the Float16 and Int16 capabilities: 16-bit values are only
// loaded, stored and converted to or from 32 bits, never constants, phis or selects.
// NONE: OpCapability Float16
// NONE: OpCapability Int16
// NONE: OpConstant %half
// NONE: OpConstant %short
// NONE: OpPhi %half
// NONE: OpSelect %half
// CHECK: OpFConvert %half %float_0_375
#version 450
#extension GL_EXT_shader_16bit_storage : require
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Halves { float16_t level[4]; int16_t step_count; };
layout(std430, binding = 1) buffer Control { int mode; };

void main() {
  float gain = 0.375;
  int steps = -12;
  level[0] = float16_t(gain);
  step_count = int16_t(steps);
  float chosen;
  if (mode > 0) chosen = float(level[1]);
  else chosen = float(level[2]);
  level[3] = float16_t(chosen);
}
