#version 450
// The OpLoad of `tex` must be in the block of the OpImageSample that consumes it (SPIR-V 2.16.1), as it is at -O0.
// COUNT 1: OpLoad * %tex
// CHECK: OpLoopMerge
// CHECK: OpLoad * %tex
// CHECK: OpImageSampleImplicitLod
layout(binding = 0) uniform sampler2D tex;
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int n;
layout(location = 0) out vec4 color;
vec2 warp(vec2 p) { for (int i = 0; i < n; ++i) p = p * p + 0.25; return p; }
void main() { color = texture(tex, warp(uv)); }
