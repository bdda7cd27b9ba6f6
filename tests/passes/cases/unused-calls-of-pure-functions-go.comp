// FLAGS: -Os
// COUNT 3: OpFunctionCall
#version 450
layout(binding = 0) buffer B { float v[]; };
float f(float x) { return sin(x) * cos(x) + exp(x) * log(x) - tan(x) * x + sqrt(x); }
void main() {
  float unused = f(v[0]);
  v[0] = f(v[1]) + f(v[2]) + f(v[3]);
}
