// The load after the selection needs no memory, and the first store is dead on both paths.
// COUNT 1: OpLoad
// COUNT 2: OpStore
// RUN: 9 9 5 -> 35 35 5
// RUN: 9 9 1 -> 2 2 1
#version 450
layout(binding = 0) buffer B { uint a, b, c; };
void main() { uint k = c; a = 0u; if (k > 3u) a = k * 7u; else a = 2u; b = a; }
