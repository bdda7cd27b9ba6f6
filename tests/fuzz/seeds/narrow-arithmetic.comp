#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_shader_subgroup_extended_types_int8 : require
layout(constant_id = 0) const int16_t step = -3s;
layout(binding = 0) buffer Data { uint bits; ivec2 pair; vec4 reals; } data;
shared f16mat2 turn;
void main() {
  i8vec4 bytes = unpack8(int(data.bits));
  i16vec2 shorts = i16vec2(data.pair) * step >> bytes.xy;
  f16vec2 halves = turn * sqrt(f16vec2(data.reals)) + unpackFloat2x16(data.bits);
  switch (int(bytes.w)) {
    case -1: shorts = max(shorts, i16vec2(halves)); break;
    default: bytes = subgroupAdd(bytes / bytes.z);
  }
  data.pair = ivec2(pack32(bytes), pack32(shorts));
  data.reals.xy = halves;
}
