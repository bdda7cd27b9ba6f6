// Must hold: valid output with no load, store, phi or copy of a ray query; each distance is read after its own traversal.
// FLAGS: --target-env=vulkan1.2
// NONE: OpFunctionCall
// NONE: OpCopy
// COUNT 4: OpRayQueryInitializeKHR
// CHECK: OpRayQueryInitializeKHR
// CHECK: OpRayQueryProceedKHR
// CHECK: OpRayQueryGetIntersectionTKHR
// CHECK: OpRayQueryInitializeKHR
// CHECK: OpRayQueryProceedKHR
// CHECK: OpRayQueryGetIntersectionTKHR
// CHECK: OpRayQueryInitializeKHR
// CHECK: OpRayQueryProceedKHR
// CHECK: OpRayQueryGetIntersectionTKHR
#version 460
#extension GL_EXT_ray_query : require
layout(local_size_x = 1) in;
layout(binding = 0) uniform accelerationStructureEXT scenes[2];
layout(std430, binding = 1) buffer Out { float t[]; };
float trace(rayQueryEXT q, accelerationStructureEXT s, float x) {
  rayQueryInitializeEXT(q, s, 0u, 255u, vec3(x, 0, 0), 0.0, vec3(0, 0, 1), 9.0);
  while (rayQueryProceedEXT(q)) if (rayQueryGetIntersectionTEXT(q, false) > 1.0) rayQueryConfirmIntersectionEXT(q);
  if (rayQueryGetIntersectionTypeEXT(q, true) == 0u) return -1.0;
  return rayQueryGetIntersectionTEXT(q, true);
}
void main() {
  rayQueryEXT q; rayQueryEXT qs[2];
  t[0] = trace(q, scenes[0], 0.0); t[1] = trace(q, scenes[1], 1.0);
  for (int i = 0; i < 2; ++i) { rayQueryInitializeEXT(qs[i], scenes[i], 0u, 255u, vec3(0), 0.0, vec3(1), 9.0); rayQueryProceedEXT(qs[i]); }
  t[2] = rayQueryGetIntersectionTEXT(qs[0], true) + rayQueryGetIntersectionTEXT(qs[1], true);
}
