// FLAGS: --passes=lower_vars_to_ssa,opt_constant_folding,opt_dead_globals
// NONE: OpVariable * Function
// NONE: OpVariable * Private
// CHECK: OpStore * %uint_11
// RUN: 0 -> 11
#version 450
layout(binding = 0) buffer Data { uint d[]; };
uint primes[4] = uint[4](2u, 3u, 5u, 7u);
void main() {
  int i = 1;
  d[0] = primes[primes[i]] + primes[i] + 1u;
}
