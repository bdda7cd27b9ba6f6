// FLAGS: --target-env=vulkan1.2
// COUNT 1: OpFConvert %v2float
// NONE: OpCompositeExtract %half
#version 450
#extension GL_EXT_shader_16bit_storage : require
layout(binding = 0) buffer B { f16vec2 pair; float first; };
void main() { first = vec2(pair).x; }
