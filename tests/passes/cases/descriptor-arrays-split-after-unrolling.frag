// FLAGS: --descriptor-scalar-replacement --target-env=vulkan1.2
// NONE: OpTypeArray
// COUNT 1: OpDecorate %maps_1_ Binding 5
// COUNT 1: OpDecorate %maps_2_ Binding 6
// NONE: Binding 4
// COUNT 1: OpDecorate %lights_1_ Binding 11
// COUNT 1: OpDecorate %earlier_1_ InputAttachmentIndex 3
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(binding = 4) uniform sampler2D maps[3];
layout(binding = 10) uniform Light { vec4 tint; } lights[2];
layout(binding = 20, input_attachment_index = 2) uniform subpassInput earlier[2];
layout(location = 0) out vec4 colour;
void main() {
  colour = subpassLoad(earlier[1]);
  [[unroll]] for (int i = 1; i < 3; ++i) colour += texture(maps[i], vec2(0)) * lights[1].tint;
}
