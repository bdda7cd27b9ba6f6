// The optimized module stays within a small multiple of the input's size, and so does compile time:
// inlining every call would make 2048 copies of mix0().
// AT MOST 1500: Op
#version 450
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer State { uint state; };

uint mix0(uint x) { return (x ^ (x >> 7)) * 2654435761u + 1u; }
uint mix1(uint x) { return mix0(mix0(x) + 1u); }
uint mix2(uint x) { return mix1(mix1(x) + 2u); }
uint mix3(uint x) { return mix2(mix2(x) + 3u); }
uint mix4(uint x) { return mix3(mix3(x) + 4u); }
uint mix5(uint x) { return mix4(mix4(x) + 5u); }
uint mix6(uint x) { return mix5(mix5(x) + 6u); }
uint mix7(uint x) { return mix6(mix6(x) + 7u); }
uint mix8(uint x) { return mix7(mix7(x) + 8u); }
uint mix9(uint x) { return mix8(mix8(x) + 9u); }
uint mix10(uint x) { return mix9(mix9(x) + 10u); }
uint mix11(uint x) { return mix10(mix10(x) + 11u); }

void main() { state = mix11(state); }
