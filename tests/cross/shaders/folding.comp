#version 460
// Inexact functions of many constants. They are variables, so that glslang leaves them to Hone.
layout(binding = 0) buffer Results { vec4 singles[1024]; dvec4 doubles[128]; };

#define PUT(value) singles[n++] = value;
#define STEP \
  PUT(sin(x)) PUT(cos(x)) PUT(tan(x)) PUT(asin(unit)) PUT(acos(unit)) PUT(atan(x)) PUT(atan(x, unit)) \
  PUT(sinh(unit * 9)) PUT(cosh(unit * 9)) PUT(tanh(x)) PUT(asinh(x)) PUT(acosh(1 + abs(x))) PUT(atanh(unit)) \
  PUT(exp(unit * 100)) PUT(exp2(unit * 150)) PUT(log(abs(x))) PUT(log2(abs(x))) PUT(pow(abs(x), unit)) \
  PUT(inversesqrt(abs(x))) PUT(mod(x, unit)) PUT(fma(x, unit, x.wzyx)) PUT(mix(x, x.yzwx, unit)) \
  PUT(normalize(unit)) PUT(min(x * 0, unit * 0)) PUT(max(x * 0, unit * 0)) \
  doubles[m++] = fma(wide, wide.yzwx, -wide * wide.yzwx); doubles[m++] = sqrt(abs(wide)) + wide * wide; \
  doubles[m++] = mod(wide, wide.wzyx); doubles[m++] = ldexp(wide, ivec4(-1000 - m)); \
  x *= vec4(-13.7, 0.061, 1.31, -1.07); unit = fract(unit * 7.3) * 1.98 - 0.99; wide = wide / 0.7lf + unit;
#define FOUR_STEPS STEP STEP STEP STEP

void main() {
  int n = 0, m = 0;
  vec4 x = vec4(0.3, 1.7, -0.02, 2.5);
  vec4 unit = vec4(0.11, -0.52, 0.93, 0.004);
  dvec4 wide = dvec4(0.1lf, -3.3lf, 1e10lf, 7.77lf);
  FOUR_STEPS FOUR_STEPS FOUR_STEPS FOUR_STEPS FOUR_STEPS FOUR_STEPS FOUR_STEPS FOUR_STEPS
}
