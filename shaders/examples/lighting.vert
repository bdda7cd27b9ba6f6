#version 450
// Places a mesh in the world for lighting.frag.

layout(push_constant) uniform Transforms {
  mat4 model;
  mat4 view_projection;
};

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 coordinates;

layout(location = 0) out vec3 world_position;
layout(location = 1) out vec3 world_normal;
layout(location = 2) out vec2 uv;

void main() {
  vec4 placed = model * vec4(position, 1);
  world_position = placed.xyz;
  world_normal = mat3(model) * normal;
  uv = coordinates;
  gl_Position = view_projection * placed;
}
