// On a GPU each vec4 operation, and each select of one, is four instructions.
// NONE: OpSelect 
// COUNT 1: OpBranchConditional
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer B { vec4 v[]; };
layout(push_constant) uniform P { int on; };
void main() {
  uint i = 4 * gl_GlobalInvocationID.x;
  vec4 a = v[i], b = v[i + 1], c = v[i + 2], d = v[i + 3];
  if (on != 0) { a = min(a, b); b = max(b, c); c = c * d; d = d - a; }
  v[i] = a; v[i + 1] = b; v[i + 2] = c; v[i + 3] = d;
}
