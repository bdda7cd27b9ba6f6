#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer Data { int64_t s; uint64_t u; i64vec3 v; double d; float f; float16_t h; u8vec2 b; uint w; };
void main() {
  s = clamp(abs(s) * sign(s), -s, s % v.x) / 7 + s / v.y;
  u = min(u >> w, u << 40) / (u | 1) ^ ~u % 10;
  v = mix(v.zyx, v >> 3, lessThan(v, i64vec3(s)));
  v[w] = v[w + 1] - int64_t(f) + int64_t(uint64_t(d)) + int64_t(h);
  d = double(s) + uint64BitsToDouble(u);
  f = float(u);
  h = float16_t(s);
  b = u8vec2(u64vec2(b) + unpack32(u));
  for (uint64_t i = 0; i < u; ++i) w += uint(i) + uint(findLSB(w));
}
