// The first loop reads its block in any case. The second may never run, and then its block need not be bound.
// CHECK: Normalize
// CHECK: OpLoopMerge
// CHECK: OpLoopMerge
// CHECK: Sqrt
#version 450
layout(binding = 0) uniform Light { vec3 direction; };
layout(binding = 1) uniform Fog { vec3 density; };
layout(push_constant) uniform P { int n; };
layout(location = 0) in vec3 p;
layout(location = 0) out vec3 o;
void main() {
  vec3 s = p;
  for (int i = 0; i < 100; ++i) s += normalize(direction) * s.x;
  for (int i = 0; i < n; ++i) s += sqrt(density) * s.y;
  o = s;
}
