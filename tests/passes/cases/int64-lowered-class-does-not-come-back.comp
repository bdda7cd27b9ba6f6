// FLAGS: --lower=int64-minmax
// NONE: OpExtInst %ulong
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(binding = 0) buffer Data { uint64_t d[]; };
void main() {
  uint64_t a = d[0], b = d[1], c = d[2];
  bool less = a < b;
  d[3] = less ? c : 0ul;  // overwritten, so the comparison has one use only after opt_dead_stores
  d[3] = less ? a : b;
  d[4] = max(a, c);
}
