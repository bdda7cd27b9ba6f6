// At -Os, f and g are one function, and the repeated f(v[1]) is one call.
// FLAGS: -Os
// COUNT 1: Sin
// COUNT 4: OpFunctionCall
#version 450
layout(binding = 0) buffer B { float v[]; };
float f(float x){ return sin(x)*cos(x)+exp(x)*log(x)-tan(x)*x+sqrt(x); } float g(float x){ return sin(x)*cos(x)+exp(x)*log(x)-tan(x)*x+sqrt(x); }
void main(){ v[0]=f(v[1])+f(v[2])+f(v[1])+g(v[3])+g(v[4]); }
