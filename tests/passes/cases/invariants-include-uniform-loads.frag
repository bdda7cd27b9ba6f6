// The uniform load and normalize() are the same in each iteration of a loop that has a break.
// CHECK: Normalize
// CHECK: OpLoopMerge
// COUNT 1: Normalize
#version 450
layout(binding = 0) uniform U { vec3 dir; int n; mat4 m; };
layout(location = 0) in vec3 p; layout(location = 0) out vec3 o;
void main() { vec3 s = p; for (int i = 0; i < n; ++i) { s += normalize(dir) * s.x; } o = s; }
