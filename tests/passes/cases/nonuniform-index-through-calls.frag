// After optimization, every sampled image and buffer pointer reached through a nonuniformEXT
// index is decorated NonUniform at the instruction that uses it.
// NONE: OpFunctionCall
// MARKED NonUniform: OpAccessChain * %atlas
// OPERAND NonUniform: OpImageSampleExplicitLod
// MARKED NonUniform: OpAccessChain * %tints
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(set = 0, binding = 0) uniform sampler2D atlas[];
layout(set = 1, binding = 0) readonly buffer Tint { vec4 tint; } tints[];
layout(location = 0) flat in int material;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 colour;

vec4 layer(int slot) { return textureLod(atlas[nonuniformEXT(slot + 0)], uv, 0.0); }

void main() {
  colour = layer(material) * tints[nonuniformEXT(material)].tint;
  if (uv.x > 0.5) colour += layer(material);
}
