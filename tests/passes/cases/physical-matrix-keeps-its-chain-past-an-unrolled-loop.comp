// A driver finds a matrix's layout by following the chain to its member, which a phi would hide.
// FLAGS: --target-env=vulkan1.2
// NONE: OpLoopMerge
// NONE: OpPhi %_ptr_PhysicalStorageBuffer_mat4v4float
#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_control_flow_attributes : require
layout(buffer_reference) buffer Node;
layout(buffer_reference, std430, row_major) buffer Node { Node next; uint key; mat4 m; };
layout(push_constant) uniform P { Node first; uint wanted; };
layout(binding=0) buffer O { mat4 result; };
void main() {
  Node n = first;
  [[unroll]] for (int i = 0; ; ++i) {
    n = n.next;
    n.m = n.m * 2.0;
    if (n.key == wanted) break;
    if (i == 2) break;
  }
  memoryBarrierBuffer();
  result = n.m;
}
