#version 450
// Marches rays through a signed distance field, and shades what they hit.

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) buffer Scene {
  vec4 sphere;
  vec4 box;
  layout(offset = 49152) vec4 pixels[64];
};

float smooth_union(float a, float b) {
  float overlap = max(0.3 - abs(a - b), 0.0);
  return min(a, b) - overlap * overlap / 1.2;
}

float field(vec3 p) {
  float to_box = length(max(abs(p) - box.xyz, 0.0)) - 0.1 * box.w;
  return min(smooth_union(distance(p, sphere.xyz) - sphere.w, to_box), p.y + 1.0);
}

bool march(inout vec3 p, vec3 direction) {
  for (int steps = 0; steps < 64; ++steps) {
    float free_distance = field(p);
    if (free_distance < 0.001) return true;
    p += direction * min(free_distance, 10.0);
  }
  return false;
}

void main() {
  const vec3 sun = normalize(vec3(1, 2, -1));
  const vec2 nudge = vec2(0.01, 0);
  vec3 p = vec3(0, 0, -4), colour = vec3(0.4, 0.6, 0.9);
  if (march(p, normalize(vec3(vec2(gl_GlobalInvocationID.xy) / 8.0 - 0.5, 1)))) {
    vec3 normal = normalize(vec3(field(p + nudge.xyy), field(p + nudge.yxy), field(p + nudge.yyx)) - field(p));
    p += 0.01 * normal;
    colour = vec3(0.1 + (march(p, sun) ? 0.0 : max(dot(normal, sun), 0.0)));
  }
  pixels[gl_LocalInvocationIndex] = vec4(colour, 1);
}
