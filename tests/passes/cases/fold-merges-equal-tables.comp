// COUNT 1: OpVariable * Function
// COUNT 1: OpStore
// RUN: 1 2 -> 8 2
#version 450
layout(binding = 0) buffer Data { uint d[]; };
const uint primes[4] = uint[4](2u, 3u, 5u, 7u);
void main() {
  d[0] = primes[d[0]] + primes[d[1]];
}
