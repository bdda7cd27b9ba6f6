// FLAGS: --target-env=vulkan1.2
// NEEDS: GL_KHR_cooperative_matrix
// COUNT 1: OpCooperativeMatrixLoadKHR
#version 450
#pragma use_vulkan_memory_model
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
layout(binding = 0) volatile buffer Watched { float watched[]; };
layout(binding = 1) buffer Plain { float plain[]; };
void main() {
  coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator> unused;
  coopMatLoad(unused, watched, 0, 16, 0);
  coopMatLoad(unused, plain, 0, 16, 0);
}
