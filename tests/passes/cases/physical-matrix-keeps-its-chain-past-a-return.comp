// FLAGS: -Os --target-env=vulkan1.2
// NONE: OpFunctionCall
// NONE: OpPhi %_ptr_PhysicalStorageBuffer_mat4v4float
#version 450
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Node;
layout(buffer_reference, std430, row_major) buffer Node { Node next; uint key; mat4 m; };
layout(push_constant) uniform P { Node first; uint wanted; };
layout(binding=0) buffer O { mat4 result; };
void f() {
  Node n = first;
  for (uint i = 0; ; ++i) {
    if (n.key == wanted) return;
    n = n.next;
    n.m = n.m * 2.0;
    if (n.key >= 3) break;
  }
  memoryBarrierBuffer();
  result = n.m;
}
void main() { f(); }
