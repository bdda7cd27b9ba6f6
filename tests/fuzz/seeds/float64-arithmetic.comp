#version 450
layout(constant_id = 0) const double scale = 1.5;
layout(binding = 0) buffer Data { double d; dvec3 v; layout(row_major) dmat2 m; float f; int i; uvec2 bits; } data;
void main() {
  data.d = data.d * scale + double(data.f) - double(data.i);
  data.v = mix(abs(data.v), floor(data.v), lessThan(data.v, dvec3(data.d)));
  data.m = transpose(data.m);
  data.bits = unpackDouble2x32(frexp(data.d, data.i));
  data.f = float(data.m[data.i][1]);
}
