// FLAGS: --target-env=vulkan1.1
// A value of a type that the module may only store cannot be carried out of an unrolled loop by a variable.
// COUNT 1: OpLoopMerge
#version 450
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_control_flow_attributes : require
layout(binding=0) buffer B { uint v[4]; uint16_t h; uint16_t g; };
void main() {
  uint i = 0;
  [[unroll]] do { if (uint(h) == v[i]) break; } while (++i < 3);
  g = h;
  v[3] = i;
}
