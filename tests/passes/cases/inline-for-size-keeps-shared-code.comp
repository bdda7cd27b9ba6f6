// FLAGS: -Os
// The parameter is passed by value.
// COUNT 3: OpFunctionCall
// CHECK: OpFunctionParameter %uint
// NONE: OpVariable * Function
// RUN: 0 0 1 -> 0 0 1435395
#version 450
layout(binding = 0) buffer Data { uint d[]; };
uint mixed(uint x) {
  x = (x ^ x >> 3) * 5u;
  x = (x ^ x >> 4) * 7u;
  x = (x ^ x >> 6) * 11u;
  x = (x ^ x >> 9) * 13u;
  return x * 287u - min(x, 1040u);
}
void main() {
  for (int i = 0; i < 0; i++) d[0] = 1u;
  d[0] = mixed(d[0]);
  d[1] = mixed(d[1]);
  d[2] = mixed(d[2]);
}
