// FLAGS: -g --strip-debug
// NONE: OpName
// NONE: OpLine
// NONE: OpSource
#version 450
layout(binding = 0) buffer Data { uint d[]; };
void main() {
  d[0] = 1u;
}
