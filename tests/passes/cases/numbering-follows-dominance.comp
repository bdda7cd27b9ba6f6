// COUNT 3: OpUDiv
// RUN: 12 3 0 -> 12 3 8
#version 450
layout(binding = 0) buffer Data { uint d[]; };
void main() {
  uint a = d[0], b = d[1];
  if (a > b) d[2] = a / b + (b * a) / (a * 3u) * 0u + a / b;
  else d[2] = b / a;
  d[3 - 1] += (a / b) & 3u;
}
