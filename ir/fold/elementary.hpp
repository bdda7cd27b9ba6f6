// The inexact functions of <cmath>, with the same bits on every host: C libraries differ in their last bits.
//
// Arguments are floats or halves, as SPIR-V has these functions for no other type. Each result is computed to over 70
// bits and rounded to a double. Infinities, zeros and NaNs give what they give in C.
#pragma once

#include <cstdint>

namespace hone::ir::elementary {

double sin(double x);
double cos(double x);
double tan(double x);
double asin(double x);
double acos(double x);
double atan(double x);
// Not for two zeros.
double atan2(double y, double x);

double sinh(double x);
double cosh(double x);
double tanh(double x);
double asinh(double x);
double acosh(double x);
double atanh(double x);

double exp(double x);
double exp2(double x);
double log(double x);
double log2(double x);
// Not for a negative x, nor for a zero x unless y is positive.
double pow(double x, double y);

// a * b + c, for numbers of any `width`. Rounding the result to that width rounds the exact value correctly.
double fma(double a, double b, double c, std::uint32_t width);

}  // namespace hone::ir::elementary
