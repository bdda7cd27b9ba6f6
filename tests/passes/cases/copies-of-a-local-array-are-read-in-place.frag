// The 64-element local array is not copied whole in each iteration of the loop; one Function array is enough.
// COUNT 1: OpVariable * Function
#version 450
layout(binding = 0) uniform sampler2D source;
layout(push_constant) uniform Args { int n; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
float look(float table[64], int i) { return table[i & 63]; }
void main() {
  float weights[64];
  for (int i = 0; i < n; ++i) weights[i & 63] = texelFetch(source, ivec2(i, 0), 0).x;
  float s = 0.0;
  for (int i = 0; i < n; ++i) s += look(weights, i * 7);
  colour = vec4(s);
}
