// FLAGS: -g
// NONE: OpFunctionCall
// CHECK: OpLine * 9 0
// CHECK: OpIMul
// CHECK: OpLine * 12 0
#version 450
layout(binding = 0) buffer Data { uint d[]; };
uint triple(uint x) {
  return x * 3u;
}
void main() {
  d[0] = triple(d[1]);
}
