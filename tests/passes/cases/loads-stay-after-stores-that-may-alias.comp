// COUNT 4: OpLoad
// RUN: 1 0 0 -> 6 0 11
#version 450
layout(binding = 0) buffer Data { uint d[]; };
layout(binding = 0) buffer Alias { uint alias[]; };
void main() {
  uint before = d[0];
  alias[0] = 5u;
  uint between = d[0];
  d[d[1]] = between + before;
  d[2] = d[0] + between;
}
