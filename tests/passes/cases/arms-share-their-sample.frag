// COUNT 1: OpImageSampleImplicitLod
// COUNT 1: OpStore
#version 450
layout(binding = 0) uniform sampler2D t;
layout(push_constant) uniform P { int mode; };
layout(location = 0) in vec2 p;
layout(location = 0) out vec4 o;
void main() {
  if (mode == 0) o = sqrt(texture(t, p));
  else o = exp(texture(t, p));
}
