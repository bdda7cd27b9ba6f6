// Patterns for floats whose arithmetic rounds. Every operand starts with a magnitude from 1 to 4, and no formula is
// deep enough to overflow a half, or to give a denormal or a NaN.
#pragma once

#include "tests/random/glsl_flavor.hpp"

namespace hone::random::themes {

// T the type   V its vector of three   M its precision   N where its estimates go
inline constexpr Rule single_rules[] = {{'T', "float"}, {'V', "vec3"}, {'M', ""}, {'N', "`0 1 2 3`"}};
inline constexpr Rule relaxed_rules[] = {{'T', "float"}, {'V', "vec3"}, {'M', "mediump "}, {'N', "`4 5 6 7`"}};
inline constexpr Rule half_rules[] = {{'T', "float16_t"}, {'V', "f16vec3"}, {'M', ""}, {'N', "`4 5 6 7`"}};
inline constexpr Rule double_rules[] = {{'T', "double"}, {'V', "dvec3"}, {'M', ""}, {'N', "`0 1 2 3`"}};

// a an operand   k a positive constant   O declares the operands of a formula
inline constexpr Rule float_rules[] = {
    {'f', "kept_$@T = $@T_of(id);"},
    {'a', "$@T_of(`$lU $lU $eU $kU`)"},
    {'a', "kept_$@T"},
    {'k', "$@T(`1.0 0.1 0.3 1.7 3.0 2.0 0.5`)"},
    {'O', "$@M$@T a = $@a, b = $@a, c = $@a, k = $@k;"},
    {'s', "kept_$@T = $@a;"},
};

// Results to the bit. Q makes a variable exact, and I tells whether a driver must give those bits too.
// x is correctly rounded at each step, y may be approximated, and z too and is for floats alone.
inline constexpr Rule exact_rules[] = {
    {'x', "a * b `+ -` `c k c*a`"},
    {'x', "(a `+ -` $@k) `+ -` `$@k k`"},
    {'x', "a * `$@k k` * $@k"},
    {'x', "(a + b) - `a b`"},
    {'x', "a * b + a * c"},
    {'x', "(a + $@T(1024.0)) - $@T(1024.0)"},
    {'x', "k * k + $@k"},
    {'x', "-(-a * $@k) * -b"},
    {'x', "fma(fma(a, $@T(1.0), `$@k k`), $@T(1.0), $@k) * b"},
    {'x', "`floor trunc roundEven abs`(a * b * $@k) * c"},
    {'x', "`min max`(a * b, c) * k"},
    {'x', "a * b < c * k ? a * c : b + k"},
    {'y', "`a k` / `b $@k`"},
    {'y', "a * ($@T(1.0) / b)"},
    {'y', "sqrt(`abs(a) k`) * b"},
    {'y', "fma(`a k`, `b k`, `c $@k`) * k"},
    {'y', "$@T(float16_t(a * b)) * c"},
    {'z', "`sin exp2 exp log2 inversesqrt`(`k abs(a)`)"},
    {'z', "pow(`abs(a) k 2.0`, `2.0 1.0 k`)"},
    {'z', "1.0 / sqrt(abs(a))"},
    {'z', "round(k * 5.0)"},
    {'z', "mix(`a k`, b, `k 1.0`)"},
    {'z', "dot(`normalize(vec3(a,b,k)) vec3(a,k,k)*b*k`, vec3(k, 3.0, 0.7))"},
    {'s', "{ $@O $@Q$@M$@T r = $@x; if ($@I) { $#o bits_of_$@T(r); } }"},
    {'s', "{ $@O $@Q$@M$@T r = $@x; if ($@I) { $pU ^= bits_of_$@T(r); } }"},
    {'s',
     "{ $@O $@Q$@M$@T r = a; for (uint n = 0u; n < `2u (id&3u)`; ++n) { r = r * $@T(0.5) + (b * k + $@T(24.0)); } "
     "if ($@I) { $#o bits_of_$@T(r); } }"},
    {'s', "{ $@O $@Q$@M$@T r; if ($eB) { r = $@x; } else { r = $@x; } if ($@I) { $#o bits_of_$@T(r); } }"},
    // glslang marks nothing behind a swizzle, so the vector is a variable.
    {'s', "{ $@O $@Q$@M$@V r = $@V(a, b, c) * `k a` * `b $@k`; if ($@I) { $#o bits_of_$@T(r[$[3]); } }"},
    {'s', "{ $@O $@Q$@M$@T r = $@y; if (extras.is_interpreted) { $#o bits_of_$@T(r); } }"},
    {'s',
     "{ float a = float_of($lU), b = float_of($lU), k = float($@k); $@Qfloat r = $@z * b; "
     "if (extras.is_interpreted) { $#o bits_of_float(r); } }"},
    {'s',
     "{ $@Qfloat r = float(`int64_t uint64_t`(`$eU $lU` * 0x9e3779b9u) `* *0x10001l*` `1l 3l 77l`) * 0.5; "
     "$#o bits_of_float(r); }"},
};

inline constexpr Rule precise_rules[] = {{'Q', "precise "}, {'I', "true"}};

// Under --strict-float, or with an invariant output, Hone changes nothing. A driver still may.
inline constexpr Rule invariant_rules[] = {{'Q', ""}, {'I', "extras.is_interpreted"}};

// With RoundingModeRTZ. The error of the smallest products is too small for a double.
inline constexpr Rule toward_zero_rules[] = {
    {'s', "{ $@O precise double r = a * b `+ -` `c k`; $#o bits_of_$@T(r); }"},
    {'s',
     "{ double a = double_of($kU), b = double_of(`$kU $lU`); precise double r = a `* + -` b; $#o bits_of_$@T(r); }"},
    {'s', "{ double a = tiny_double($kU), b = tiny_double(`$kU $lU`); precise double r = a * b; $#o bits_of_$@T(r); }"},
};

// Hone may regroup these. No sum in them cancels much, so the results stay close.
// P declares positive operands   n a formula   v one for a vector   m and w likewise, for floats alone
inline constexpr Rule close_rules[] = {
    {'P', "$@O a = abs(a); b = abs(b); $@M$@V v = $@V(a, b, abs(c)), w = $@V(abs($@a), k, b);"},
    {'n', "dot(`v*a v*a*k normalize(v) -v/b`, `w w*b w*$@k`)"},
    {'n', "`a*$@k a/$@k $@k/a -(a*$@k)` `* /` $@k"},
    {'n', "(a `+ -` $@k) `+ -` $@k"},
    {'n', "$@k - `(a+$@k) ($@k-a)`"},
    {'n', "c * ($@T(1.0) / `b sqrt(b)`)"},
    {'n', "c * a + c * b"},
    {'n', "mix(`a $@T(0.0)`, b, $@T(`0.0 1.0 0.25`))"},
    {'n', "min(max(c, $@k), $@k)"},
    {'n', "c `+ -` b * $@T(0.0)"},
    {'n', "length(v * c)"},
    {'v', "`v -v normalize(v) v*w` * `a c $@k` * `b k $@k`"},
    {'v', "v `* /` a * w `* /` `c $@k`"},
    {'v', "-(v * c) * $@V(b) / $@V(a)"},
    {'m', "pow(`a 2.0`, `2.0 1.0 b`)"},
    {'m', "`exp exp2`(vec3(a, b, 1.0) * `a*0.5 -0.25 b*-0.1`).`x y`"},
    {'m', "`sin log2 inversesqrt`(a * 0.5)"},
    {'s', "{ $@P estimate($@N, float($@n)); }"},
    {'s', "{ $@P estimate($@N, float($@n)); }"},
    {'s', "{ $@P $@M$@V r = $@v; estimate($@N, float(r.x) + 2.0 * float(r.y) + 4.0 * float(r.z)); }"},
    {'s', "{ $@P $@M$@V r = $@v; if ($eB) { r = $@v; } estimate($@N, float(r[$[3])); }"},
    {'s', "{ float a = abs(float_of($lU)), b = abs(float_of($lU)); estimate($@N, $@m); }"},
    // In another order these overflow 16 bits, which Hone promises to avoid.
    {'s',
     "if (extras.is_interpreted) { $@M$@T x = abs($@a) * $@T(0.0625), y = abs($@a) * $@T(16000.0), "
     "z = abs($@a) * $@T(16000.0); $@M$@T r = x * y + x * z; estimate($@N, float(r)); }"},
    {'s',
     "if (extras.is_interpreted) { $@M$@T x = $@T(ldexp(float($@a), -10)); "
     "$@M$@T r = x * $@T(1000.0) * $@T(`100.0 1000.0`); estimate($@N, float(r)); }"},
};

inline constexpr Declaration float_declarations[] = {
    {"kept_float ", "float kept_float;"},
    {"kept_float16_t", "float16_t kept_float16_t;"},
    {"kept_double", "double kept_double;"},
    {"float_of", "float float_of(uint x) { return uintBitsToFloat(0x3f800000u + (x * 0x9e3779b9u & 0x80ffffffu)); }"},
    {"float16_t_of",
     "float16_t float16_t_of(uint x) { return unpackFloat2x16(0x3c00u + (x * 0x9e3779b9u >> 16 & 0x87ffu)).x; }"},
    {"double_of",
     "double double_of(uint x) { return packDouble2x32(uvec2(x * 0x85ebca6bu, 0x3ff00000u + (x * 0x9e3779b9u & "
     "0x801fffffu))); }"},
    {"tiny_double",
     "double tiny_double(uint x) { return packDouble2x32(uvec2(++x * 0x85ebca6bu, 0x20000000u + (x * 0x9e3779b9u >> "
     "14))); }"},
    // The sign of a zero is free.
    {"bits_of_float(", "uint bits_of_float(float x) { return x == 0.0 ? 0u : floatBitsToUint(x); }"},
    {"bits_of_float16_t",
     "uint bits_of_float16_t(float16_t x) { return x == 0.0hf ? 0u : packFloat2x16(f16vec2(x)); }"},
    {"bits_of_double",
     "uint bits_of_double(double x) { uvec2 bits = unpackDouble2x32(x); return x == 0.0 ? 0u : bits.x + 3u * bits.y; "
     "}"},
    // The terms are positive, so that a sum is as close as they are, and the sign of `x` shows.
    {"estimate",
     "struct Sums { uint others[24]; float sum[8]; };\nlayout(binding = 2) buffer Estimates { Sums sums[]; };\n"
     "void estimate(int at, float x) { sums[id].sum[at] += 1.0 + abs(x) + max(x, 0.0); }"},
};

}  // namespace hone::random::themes
