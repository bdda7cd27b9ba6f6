// Intel's compiler does not unroll this loop if the break loses its selection merge.
// COUNT 2: OpSelectionMerge
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 64) in;
layout(constant_id = 0) const uint N = 8;
layout(binding = 0) buffer B { float v[]; };
layout(push_constant) uniform P { uint n; };
void main() {
  uint t = gl_GlobalInvocationID.x;
  float sums[N];
  [[unroll]] for (uint i = 0; i < N; i++) sums[i] = v[t + 64 * i] * v[i];
  [[unroll]] for (uint i = 0; i < N; i++) {
    if (t + i >= n) break;
    if (t < n / 2) v[t * N + i] = sums[i];
  }
}
