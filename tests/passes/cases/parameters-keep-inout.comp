// FLAGS: --passes=opt_parameters
// CHECK: OpFunctionParameter %_ptr_Function_uint
// CHECK: OpFunctionParameter %uint
// RUN: 1 2 -> 4 2
#version 450
layout(binding = 0) buffer Data { uint d[]; };
void add(inout uint total, uint step) { total += ++step; }
void main() {
  uint total = d[0], step = d[1];
  add(total, step);
  d[0] = total;
  d[1] = step;
}
