// FLAGS: --target-env=vulkan1.3
// COUNT 2: OpStore
// Arrays of shared blocks overlap as single blocks do.
#version 450
#extension GL_EXT_shared_memory_block : require
layout(local_size_x = 2) in;
shared Floats { float f; } floats[2];
shared Words { uint u; } words[2];
layout(binding = 0) buffer Data { float x; uint bits[2]; };
void main() {
  uint i = gl_LocalInvocationIndex;
  floats[i].f = x;
  barrier();
  bits[i] = words[i].u;
}
