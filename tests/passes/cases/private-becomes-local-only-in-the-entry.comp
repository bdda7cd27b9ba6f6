// FLAGS: --passes=lower_private_to_local
// COUNT 1: OpVariable * Private
// CHECK: %calls = OpVariable * Private
// RUN: 3 -> 6
#version 450
layout(binding = 0) buffer Data { uint d[]; };
uint own, calls;
uint next() { return ++calls; }
void main() {
  own = d[0];
  calls = 0u;
  next();
  d[0] = own + next() + 1u;
}
