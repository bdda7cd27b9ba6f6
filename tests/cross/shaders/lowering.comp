#version 460
// The operations of each type that can be lowered. Their code must be built in one order, whichever way the host's
// compiler evaluates arguments.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_subgroup_extended_types_int8 : require
#extension GL_EXT_shader_subgroup_extended_types_int16 : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#extension GL_EXT_shader_subgroup_extended_types_float16 : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_vote : require

struct Mixed { u8vec3 bytes; f16vec3 halves; int16_t shorts[3]; i64vec3 longs; dvec3 doubles; f16mat2 matrix; };
layout(binding = 0) buffer Memory {
  int8_t i8[64]; uint16_t u16[64]; int64_t i64[64]; uint64_t u64[64]; float16_t f16[64]; double f64[64];
  int words[64]; float singles[64]; Mixed mixed[4]; dmat3 wide_matrix; layout(row_major) f16mat3 narrow_matrix;
};

#define COMMON(T, to) \
  T a = to[0], b = to[1], c = to[2]; int n = 3; \
  to[n++] = a + b - c * -a; to[n++] = a / b; to[n++] = a / T(7); to[n++] = clamp(a, b, c); \
  to[n++] = a < b ? a : a >= c ? b : a == b ? c : T(a != c); \
  to[n++] = T(words[0]); to[n++] = T(uint(words[0])); to[n++] = T(singles[0]); to[n++] = T(i64[0]); \
  to[n++] = T(u64[0]); to[n++] = T(f16[0]); to[n++] = T(f64[0]); to[n++] = T(i8[0]); to[n++] = T(u16[0]); \
  words[1] += int(a) + int(uint(b)); singles[1] += float(a); \
  to[n++] = subgroupAdd(a); to[n++] = subgroupExclusiveMin(a); to[n++] = subgroupClusteredMul(a, 4); \
  to[n++] = subgroupInclusiveMax(a); to[n++] = T(subgroupAllEqual(a));
#define INTEGERS(T, to) { COMMON(T, to) \
  to[n++] = a % b; to[n++] = a % T(10); to[n++] = a / T(-3); to[n++] = (a & b | ~c) ^ a; to[n++] = a << b; \
  to[n++] = a >> b; to[n++] = a >> 5; }
#define REALS(T, to) { COMMON(T, to) \
  to[n++] = fma(a, b, c); to[n++] = sqrt(a); to[n++] = inversesqrt(a); to[n++] = mod(a, b); to[n++] = fract(a); \
  to[n++] = ceil(a) + trunc(b) + roundEven(c); to[n++] = abs(a) * sign(b); to[n++] = mix(a, b, c); \
  to[n++] = step(a, b) + smoothstep(a, b, c); to[n++] = ldexp(a, words[2]); to[n++] = frexp(a, words[3]); \
  to[n++] = modf(a, b); to[n++] = T(isnan(a) || isinf(b)); }
#define GEOMETRY(v, m) \
  v = cross(normalize(v), m * v) * length(v) + reflect(v, m[0]) + refract(v, m[1], v.x) + faceforward(v, m[1], m[2]); \
  m = inverse(m) * transpose(m) * determinant(m) + outerProduct(v, v * m);

void main() {
  INTEGERS(int8_t, i8)
  INTEGERS(uint16_t, u16)
  INTEGERS(int64_t, i64)
  INTEGERS(uint64_t, u64)
  REALS(float16_t, f16)
  REALS(double, f64)
  GEOMETRY(mixed[0].halves, narrow_matrix)
  GEOMETRY(mixed[0].doubles, wide_matrix)
  mixed[words[4]] = mixed[words[5]];
  mixed[1].bytes[words[6]] = uint8_t(mixed[2].shorts[words[7]] + mixed[3].longs[words[8]]);
}
