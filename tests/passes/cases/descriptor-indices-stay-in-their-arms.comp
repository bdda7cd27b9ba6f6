// The index is the same throughout each arm, but not before or after the selection.
// COUNT 2: OpStore
// COUNT 2: OpImageFetch
#version 450
layout(local_size_x = 2) in;
layout(binding = 0) buffer B { vec4 v; } buffers[2];
layout(binding = 1) uniform sampler2D textures[2];
void main() {
  uint i = gl_LocalInvocationIndex;
  if (i == 0) buffers[i].v = texelFetch(textures[i], ivec2(0), 0) + 1.0;
  else buffers[i].v = texelFetch(textures[i], ivec2(0), 0) * 3.0;
}
