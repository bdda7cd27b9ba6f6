#version 450
// Each invocation runs one kernel, chosen by the STEP macro, and owns 8 bytes of the results.
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(local_size_x = 64) in;
layout(push_constant) uniform Settings { uint steps; };

// As in ggml's 4-bit format: 18 bytes, so every other block starts in the middle of a word.
struct Block { float16_t scale; uint8_t nibbles[16]; };
layout(binding = 0) readonly buffer Shorts { u16vec4 shorts[]; };
layout(binding = 0) readonly buffer Halves { f16vec4 halves[]; };
layout(binding = 0) readonly buffer Blocks { Block blocks[]; };
layout(binding = 1) writeonly buffer Words { uvec2 words[]; };
layout(binding = 1) writeonly buffer Bytes { uint8_t bytes[]; };
layout(binding = 1) writeonly buffer Vectors { u8vec4 vectors[]; };

void short_hash(uint own) {
  u16vec4 from = shorts[own];
  uint16_t x = from.x;
  for (uint i = 0; i < steps; ++i) x = (x ^ x >> 7) * 40503us + from.y;
  words[own].x = x;
}

// A product and a sum, each rounded.
void half_recurrence(uint own) {
  f16vec4 from = halves[own];
  precise float16_t factor = from.y * -0.5hf, x = 1.0hf;
  for (uint i = 0; i < steps; ++i) x = x * factor + from.z;
  words[own].x = float16BitsToUint16(x);
}

void dequantize(uint own) {
  precise float sum = 0;
  for (uint i = 0; i < steps; ++i) {
    uint block = own / 2 + i / 16;
    sum += float(blocks[block].scale) * float(blocks[block].nibbles[i % 16] & 15u);
  }
  words[own].x = floatBitsToUint(sum);
}

void store_bytes(uint own) {
  for (uint i = 0; i < steps; ++i) bytes[8 * own + i % 8] = uint8_t(own + i);
}

void store_vectors(uint own) {
  for (uint i = 0; i < steps; ++i) vectors[2 * own + i % 2] = u8vec4(own + i, i, own, 1);
}

void main() { STEP(gl_GlobalInvocationID.x); }
