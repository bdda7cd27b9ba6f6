// By default, the optimized module still declares both inputs, both
// bindings, the push constant block and the specialization constant, with their names.
// CHECK: OpEntryPoint * %detail_uv
// COUNT 1: OpDecorate %USE_FOG SpecId 4
// COUNT 1: OpDecorate %detail_map Binding 1
// COUNT 1: %draw = OpVariable * PushConstant
// COUNT 1: OpMemberName %Scene 1 "fog_colour"
// NONE: OpImageSample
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
