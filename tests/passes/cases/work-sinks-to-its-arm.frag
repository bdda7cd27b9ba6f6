// The pow and the fetch are needed in one arm only.
// CHECK: OpKill
// CHECK: OpBranchConditional
// CHECK: OpImageSampleExplicitLod
// CHECK: Pow
#version 450
layout(binding = 0) uniform sampler2D t;
layout(location = 0) in vec4 p; layout(location = 0) out vec4 o;
void main() { vec4 e = pow(textureLod(t, p.xy, 0.0), p); if (p.w < 0.5) discard; if (p.z > 0.0) o = e; else o = p; }
