#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
struct Pair { i64vec3 three; uint64_t one; };
layout(binding = 0) uniform Constants { Pair pairs[2]; u64vec4 four; int index; };
layout(location = 0) in i64vec3 attribute3;
layout(location = 2) in uint64_t attribute1;
layout(location = 0) flat out Pair pair;
layout(location = 4) flat out u64vec4 result;
u64vec2 table[2] = u64vec2[](u64vec2(1, 1ul << 40), u64vec2(0));
void main() {
  pair = pairs[index];
  pair.three += attribute3;
  result = four;
  result[index] = four[index] + attribute1 + table[index].y;
}
