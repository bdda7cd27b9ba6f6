// FLAGS: --target-env=vulkan1.1
// CHECK: OpGroupNonUniformIAdd
// CHECK: OpSelectionMerge
// CHECK: OpGroupNonUniformIAdd
// COUNT 2: OpGroupNonUniformIAdd
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(binding = 0) buffer Data { uint d[]; };
void main() {
  uint x = d[0], all = subgroupAdd(x) * subgroupAdd(x);
  if (x > 1u) d[1] = all + subgroupAdd(x);
}
