// FLAGS: --strip-unused-interface
// COUNT 3: OpVariable
// NONE: SpecId
#version 450
layout(constant_id = 4) const bool USE_FOG = false;
layout(set = 0, binding = 0) uniform Scene { vec4 ambient; vec4 fog_colour; } scene;
layout(set = 0, binding = 1) uniform sampler2D detail_map;
layout(push_constant) uniform Draw { float fog_density; } draw;
layout(location = 0) in vec2 detail_uv;
layout(location = 1) in vec4 vertex_colour;
layout(location = 0) out vec4 colour;

void main() {
  vec4 detail = texture(detail_map, detail_uv) * draw.fog_density;
  colour = vertex_colour * scene.ambient;
}
