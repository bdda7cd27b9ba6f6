// COUNT 1: OpLoad
// RUN: 3 0 0 -> 3 4 10
#version 450
layout(binding = 0) buffer Data { uint d[]; };
shared uint scratch[8];
void main() {
  d[1] = d[0] + 1u;
  scratch[d[0]] = d[0];
  d[2] = d[0] + d[1] + scratch[d[0]];
}
