// A load of a member that keeps its type follows stores of bytes that wait for their neighbours.
// Flags: -O0 --lower=storage8
// Version: 1.3
#version 460
#pragma shader_stage(compute)
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 8) in;
struct S { int a; uvec2 b; int d[3]; };
struct Slot { uint w[8]; ivec4 v; S s; uvec2 q; uint hash; uint unused[9]; };
layout(binding = 1) buffer Slots { Slot slots[]; };
uint id, hash;
struct Narrow { uint8_t b[8]; uint16_t h[4]; u8vec4 quad; u16vec2 duo; uint8_t odd; uint16_t even; int16_t small[2];
  uint others[15]; f16vec2 halves; uint rest[8]; };
layout(binding = 1) buffer Narrows { Narrow narrow[]; };
void main() {
  id = uint(gl_LocalInvocationIndex);
  hash = 0u;
  uint a_uint = uint(2);
  {
    uint8_t copy[8] = narrow[id].b;
    a_uint ^= uint(0);
    hash = hash * 31u + uint(copy[1]);
    narrow[id].b = copy;
  }
  hash = hash * 31u + uint(narrow[id].small[1] >> 1);
  slots[id].hash = hash;
}
