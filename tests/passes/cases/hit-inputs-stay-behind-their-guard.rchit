// FLAGS: --target-env=vulkan1.2
// NEEDS: GL_EXT_ray_tracing_position_fetch
// CHECK: OpBranchConditional
// CHECK: OpAccessChain * %gl_HitTriangleVertexPositionsEXT
#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_EXT_ray_tracing_position_fetch : require
layout(location=0) rayPayloadInEXT vec3 result;
void main() {
  vec3 p = gl_WorldRayOriginEXT;
  // Only instance 7 was built with ALLOW_DATA_ACCESS.
  if (gl_InstanceCustomIndexEXT == 7) p = gl_HitTriangleVertexPositionsEXT[0];
  result = p;
}
