// 2049 is no half, so the sum shows the width. The matrix has to be converted by columns.
// FLAGS: --convert-relaxed-to-half
// NONE: RelaxedPrecision
// CHECK: OpCapability Float16
// COUNT 1: OpPhi %half
// COUNT 1: OpMatrixTimesVector %v2half
// COUNT 1: OpFAdd %float
// RUN: 1 0x45000000 0x3f800000 0 0 0x3f800000 0 -> 1 0x45000000 0x3f800000 0 0 0x3f800000 0x45001000
#version 450
precision mediump float;
layout(binding = 0, std430) buffer Data { highp int count; float sum; mat2 turn; highp float exact; };
void main() {
  highp float start = sum;
  float total = sum;
  for (int i = 0; i < count; ++i) total += (turn * vec2(1.0, total)).x;
  sum = total;
  exact = start + 1.0;
}
