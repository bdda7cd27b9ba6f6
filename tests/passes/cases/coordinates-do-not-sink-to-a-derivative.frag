// The neighbours that skip the arm must still have worked out their coordinates.
// CHECK: Pow
// CHECK: OpBranchConditional
// CHECK: OpImageSampleImplicitLod
#version 450
layout(binding = 0) uniform sampler2D t;
layout(location = 0) in vec4 p;
layout(location = 0) out vec4 o;
void main() {
  vec2 at = pow(p.xy, p.zw);
  o = p;
  if (p.z > 0.0) o = texture(t, at);
}
