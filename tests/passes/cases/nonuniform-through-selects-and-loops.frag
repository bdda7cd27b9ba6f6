// Must hold: each sampled image, image and pointer that is reached through nonuniformEXT is NonUniform where it is used.
// FLAGS: --target-env=vulkan1.2
// COUNT 3: OpImageSampleImplicitLod
// OPERAND NonUniform: OpImageSampleImplicitLod
// OPERAND NonUniform: OpImageQuerySizeLod
// MARKED NonUniform: OpImageTexelPointer
#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_EXT_control_flow_attributes : require
layout(binding = 0) uniform texture2D tex[];
layout(binding = 1) uniform sampler samp[];
layout(binding = 2, r32ui) uniform uimage2D counts[];
layout(binding = 3) buffer B { uint n; vec4 v[]; } bufs[];
layout(binding = 4) uniform U { vec4 v[4]; } ubos[];
layout(location = 0) flat in int m;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 c;
vec4 look(texture2D t, sampler s) { return texture(nonuniformEXT(sampler2D(t, s)), uv); }
void main() {
  int i = uv.x > 0.0 ? m : m + 1;
  c = look(tex[nonuniformEXT(i)], samp[0]);
  [[unroll]] for (int k = 0; k < 2; ++k) c += texture(nonuniformEXT(sampler2D(tex[i + k], samp[k])), uv);
  c.xy += vec2(textureSize(tex[nonuniformEXT(i)], 0));
  imageAtomicAdd(counts[nonuniformEXT(i)], ivec2(0), 1u);
  atomicAdd(bufs[nonuniformEXT(i)].n, uint(bufs[nonuniformEXT(i)].v.length()));
  c += ubos[nonuniformEXT(i)].v[1].x;
}
