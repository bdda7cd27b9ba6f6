// FLAGS: --target-env=vulkan1.2
// NONE: OpSDiv
// NONE: OpUDiv %ulong
// COUNT 1: OpUDiv %uint
// RUN: 4294967289 1023 100 7 -> 4294967295 146 14 7
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(binding = 0) buffer B { int negative; int small; uint wide; uint divisor; };
void main() {
  negative /= 4;
  small = (small & 1023) / 7;
  wide = uint(uint64_t(wide) / uint64_t(divisor));
}
