// The one division, which the author put before the loop, is not moved into it.
// COUNT 1: OpFDiv
// CHECK: OpFDiv
// CHECK: OpLoopMerge
#version 450
layout(local_size_x = 64) in;
layout(std430, binding = 0) buffer Row { float row[]; };
layout(push_constant) uniform Args { float total; uint count; };
void main() {
  float scale = 1.0 / total;
  for (uint i = gl_LocalInvocationID.x; i < count; i += 64u) row[i] = row[i] * scale;
}
