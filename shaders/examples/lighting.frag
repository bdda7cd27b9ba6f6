#version 450
// A small ubershader. Try: --specialize 0=2 --specialize 1=false

#include "colour.glsl"

layout(constant_id = 0) const int light_count = 8;
layout(constant_id = 1) const bool has_highlights = true;

struct Light {
  vec3 position;
  float range;
  vec3 colour;
};

layout(set = 0, binding = 0) uniform Scene {
  vec3 eye;
  Light lights[8];
};
layout(set = 1, binding = 0) uniform sampler2D albedo_map;

layout(location = 0) in vec3 world_position;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 colour;

vec3 shade(Light light, vec3 albedo, vec3 normal) {
  vec3 to_light = light.position - world_position;
  float reach = 1 - length(to_light) / light.range;
  if (reach <= 0) return vec3(0);

  vec3 direction = normalize(to_light);
  vec3 reflected = albedo * max(dot(normal, direction), 0);
  if (has_highlights) {
    vec3 halfway = normalize(direction + normalize(eye - world_position));
    reflected += pow(max(dot(normal, halfway), 0), 32);
  }
  return reflected * light.colour * reach * reach;
}

void main() {
  vec4 albedo = texture(albedo_map, uv);
  if (albedo.a < 0.5) discard;
  vec3 sum = vec3(0);
  for (int i = 0; i < light_count; ++i) sum += shade(lights[i], to_linear(albedo.rgb), normalize(world_normal));
  colour = vec4(to_srgb(sum), 1);
}
