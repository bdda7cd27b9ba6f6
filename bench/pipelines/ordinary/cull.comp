#version 450
// Culls bounding boxes against a view, and picks a level of detail for those that remain.

layout(local_size_x = 64) in;

struct Instance {
  mat4 to_world;
  vec4 half_size;
};

layout(binding = 0) buffer Scene {
  mat4 to_clip;
  Instance instances[64];
  layout(offset = 40960) int levels[64];
};

uint outside_planes(vec4 p) {
  uvec3 below = uvec3(lessThan(p.xyz, vec3(-p.ww, 0))), above = uvec3(greaterThan(p.xyz, p.www));
  uvec3 bits = (below | above << 1) << uvec3(0, 2, 4);
  return bits.x | bits.y | bits.z;
}

void main() {
  Instance instance = instances[gl_GlobalInvocationID.x];
  mat4 transform = to_clip * instance.to_world;
  uint outside = 63;
  vec2 low = vec2(1), high = vec2(-1);
  for (int corner = 0; corner < 8; ++corner) {
    vec3 signs = vec3(ivec3(corner) >> ivec3(0, 1, 2) & 1) * 2.0 - 1.0;
    vec4 p = transform * vec4(signs * instance.half_size.xyz, 1);
    outside &= outside_planes(p);
    low = min(low, p.xy / p.w);
    high = max(high, p.xy / p.w);
  }
  levels[gl_GlobalInvocationID.x] = outside != 0 ? -1 : clamp(int(-log2(distance(low, high))), 0, 7);
}
