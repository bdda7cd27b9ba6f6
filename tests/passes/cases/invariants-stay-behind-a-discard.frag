// FLAGS: -Os
// The call may discard, so the descriptor is indexed only after it.
// CHECK: OpFunctionCall
// CHECK: OpAccessChain * %us
#version 450
layout(binding=0) uniform U { vec4 c; } us[4];
layout(push_constant) uniform P { int index; int n; };
layout(location=0) out vec4 o;
void check(int i) { if (i >= 4) discard; o = sin(o) * cos(o) + tan(o) * exp(o) + log(o); }
void main() {
  int i = 0;
  o = vec4(0);
  do { check(index); o += us[index].c; } while (++i < n);
  check(n); check(n + 1);
}
