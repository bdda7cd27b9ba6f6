// FLAGS: --passes=lower_var_copies
// COUNT 2: OpLoad
#version 450
layout(binding = 0) buffer Data { uint d[]; };
uint from[1000000], to[1000000];
void main() {
  to = from;
  d[0] = to[0];
}
