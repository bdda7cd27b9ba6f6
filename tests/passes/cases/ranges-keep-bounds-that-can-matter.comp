// A specialization may make the workgroup larger, the counter may wrap round, and the divisor may be zero.
// COUNT 3: UMin
#version 450
layout(local_size_x = 4, local_size_x_id = 0) in;
layout(binding = 0) buffer B { uint n; uint v[]; };
void main() {
  v[0] = min(gl_LocalInvocationID.x, 3u);
  for (uint i = 0; i < n; i += 2) v[1] += min(i, 0xfffffff0u);
  v[2] = min(v[2] % (n & 7u), 8u);
}
