#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
layout(binding = 0) buffer Data { int64_t s; u64vec2 v; };
void main() {
  s = subgroupExclusiveMin(s) + subgroupInclusiveMul(s) + subgroupClusteredMul(s, 2) + subgroupMax(s);
  if (subgroupAllEqual(v)) v = subgroupAdd(subgroupShuffle(v, 1)) + subgroupXor(v.x);
}
