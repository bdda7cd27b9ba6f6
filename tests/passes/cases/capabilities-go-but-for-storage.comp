// After dead code goes, Float64, Int64, Float16, Int16 and buffer addresses are no longer required,
// while 16-bit storage, which is used, still is.
// FLAGS: --target-env=vulkan1.2
// NONE: OpCapability Float
// NONE: OpCapability Int
// NONE: Physical
// NONE: GroupNonUniformBallot
// NONE: GroupNonUniformClustered
// COUNT 1: StorageBuffer16BitAccess
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_buffer_reference : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
layout(local_size_x = 1) in;
layout(buffer_reference) buffer Far { uint x; };
layout(std430, binding = 0) buffer D { float16_t h; float f; };
bool fancy() { return false; }
void main() {
  if (fancy()) f = float(double(f) * 3.0lf) + float(Far(uint64_t(f)).x) + float(h * h) + float(subgroupBallot(f > 0.0).x) + subgroupClusteredAdd(f, 2) + float(int16_t(f));
  f = float(h);
}
