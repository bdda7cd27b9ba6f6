// FLAGS: --target-env=vulkan1.1
// NONE: OpCapability Float64
// NONE: OpCapability GroupNonUniformVote
// COUNT 1: OpCapability Int16
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_shader_subgroup_vote : require
layout(binding = 0) buffer Data { uint d[]; };
void main() {
  double unused = double(d[0]);
  bool agreed = subgroupAll(d[0] > 0u);
  d[0] = uint(uint16_t(d[0]) * 3us);
}
