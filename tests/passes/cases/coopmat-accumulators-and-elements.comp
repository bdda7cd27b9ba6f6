// Must hold: valid output; the element loop keeps its run-time length; shared stores that only a matrix load reads stay.
// FLAGS: --target-env=vulkan1.2
// NEEDS: CooperativeMatrixKHR
// CHECK: OpAccessChain * %tile
// CHECK: OpStore
// CHECK: OpCooperativeMatrixLoadKHR
// CHECK: OpCooperativeMatrixLengthKHR
// COUNT 2: OpCooperativeMatrixStoreKHR
#version 450
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 32) in;
layout(constant_id = 0) const uint M = 16;
layout(constant_id = 1) const uint N = 16;
#define ACC coopmat<float, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator>
#define ACH coopmat<float16_t, gl_ScopeSubgroup, 16, N, gl_MatrixUseAccumulator>
layout(std430, binding = 0) buffer D { float d[]; };
layout(push_constant) uniform Args { uint steps; };
shared float16_t tile[256];
ACC relu(ACC m) { [[unroll]] for (int i = 0; i < m.length(); ++i) m[i] = max(m[i], 0.0); return m; }
void main() {
  ACC acc[2] = { ACC(0.0), ACC(1.0) };
  coopmat<float16_t, gl_ScopeSubgroup, M, 16, gl_MatrixUseA> a;
  coopmat<float16_t, gl_ScopeSubgroup, 16, N, gl_MatrixUseB> b;
  for (uint k = 0; k < steps; ++k) {
    tile[gl_LocalInvocationIndex] = float16_t(d[k]);
    barrier();
    coopMatLoad(a, tile, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
    coopMatLoad(b, tile, 0, 16, gl_CooperativeMatrixLayoutColumnMajor);
    [[unroll]] for (int j = 0; j < 2; ++j) acc[j] = coopMatMulAdd(a, b, acc[j]);
    barrier();
  }
  ACC one = ACC(2.0); one[0] = 5.0;
  ACC r = steps > 3u ? relu(acc[0]) : acc[1] * 1.0 + ACC(0.0);
  r = r * one - (-one) + ACC(3.0) * ACC(one[1]);
  ACH h = ACH(float16_t(1.5)); h[1] = float16_t(r[0]);
  coopMatStore(r, d, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
  coopMatStore(h + h, tile, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
  d[999] = float(tile[3]);
}
