// No loop remains: one trip with a float counter, one trip with a large body, and three hinted ones.
// NONE: OpLoopMerge
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(binding = 0) uniform sampler2D source;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() {
  vec4 c = vec4(0);
  for (float x = 0.0; x < 1.0; x += 1.0) c += texture(source, uv + x);
  for (int i = 0; i < 1; ++i) for (int j = 0; j < 1; ++j) c += sin(c) * texture(source, c.xy);
  [[unroll]] for (float x = -1.5; x <= 1.5; x += 1.0) c += texture(source, uv + x);
  [[unroll]] for (uint s = 16u; s > 0u; s >>= 1) c += texture(source, uv * float(s));
  [[unroll]] for (ivec2 p = ivec2(0); p.x < 3; ++p.x) c += texelFetch(source, p, 0);
  colour = c;
}
