#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
// Hashes 64-bit keys into buckets. With --lower=int64 it runs on a device without shaderInt64.

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Keys { uint64_t keys[]; };
layout(binding = 1) writeonly buffer Buckets { uint buckets[]; };

const uint64_t bucket_count = 1000003ul;

// The finalizer of SplitMix64.
uint64_t hash(uint64_t key) {
  key = (key ^ (key >> 30)) * 0xbf58476d1ce4e5b9ul;
  key = (key ^ (key >> 27)) * 0x94d049bb133111ebul;
  return key ^ (key >> 31);
}

void main() {
  uint index = gl_GlobalInvocationID.x;
  if (index < keys.length()) buckets[index] = uint(hash(keys[index]) % bucket_count);
}
