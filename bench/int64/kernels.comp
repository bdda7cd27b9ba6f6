#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
// Each invocation repeats one step, chosen by the STEP macro, on its own pair of numbers.

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Operands { u64vec2 operands[]; };
layout(binding = 1) writeonly buffer Results { uint64_t results[]; };
layout(push_constant) uniform Settings { uint steps; };

// The finalizer of SplitMix64.
uint64_t hash(uint64_t x, uint64_t y) {
  x += y;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9ul;
  x = (x ^ (x >> 27)) * 0x94d049bb133111ebul;
  return x ^ (x >> 31);
}

uint64_t multiply_modulo_constant(uint64_t x, uint64_t y) { return uint64_t(uint(x)) * uint(y) % 4294967291ul; }

uint64_t multiply_modulo(uint64_t x, uint64_t y) { return uint64_t(uint(x)) * uint(x >> 1) % (uint(y) | 1u); }

uint64_t divide(uint64_t x, uint64_t y) { return x / y + x % y; }

// The baseline: one quotient bit a step, in 32-bit operations alone. The divisor is below 2^63.
uint64_t shift_and_subtract(uint64_t x, uint64_t y) {
  uvec2 divisor = unpackUint2x32(y), quotient = unpackUint2x32(x), remainder = uvec2(0);
  for (int bit = 0; bit < 64; ++bit) {
    remainder = remainder << 1 | uvec2(quotient.y, remainder.x) >> 31;
    quotient = quotient << 1 | uvec2(0, quotient.x >> 31);
    uint borrow;
    uint low = usubBorrow(remainder.x, divisor.x, borrow);
    bool fits = remainder.y >= divisor.y + borrow;
    remainder = fits ? uvec2(low, remainder.y - divisor.y - borrow) : remainder;
    quotient.x |= uint(fits);
  }
  return packUint2x32(quotient) + packUint2x32(remainder);
}

void main() {
  u64vec2 pair = operands[gl_GlobalInvocationID.x];
  uint64_t x = pair.x;
  for (uint i = 0; i < steps; ++i) {
    // Both operands change, so that no part of a step can be hoisted out of the loop.
    x = STEP(x, pair.y + i) ^ pair.x;
  }
  results[gl_GlobalInvocationID.x] = x;
}
