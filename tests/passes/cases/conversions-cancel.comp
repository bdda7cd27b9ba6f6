// FLAGS: --target-env=vulkan1.1
// NONE: OpBitcast
// COUNT 2: Convert
// RUN: 0x1ff 0 -> 0x200 -1
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer Data { uint d[]; };
void main() {
  d[1] = uint(int(int64_t(int16_t(d[0] | 0xff00u))));
  d[0] = uint(int(d[0]) + 1);
}
