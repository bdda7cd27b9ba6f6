#version 450
// One operation, chosen by the OPERATION macro, between loads and a store of whole words. `costs` compiles each.
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Operands { uvec4 operands[]; };
layout(binding = 1) writeonly buffer Results { uint results[]; };
layout(binding = 2) buffer Bytes { uint8_t bytes[]; };
layout(binding = 3) buffer Quads { u8vec4 quads[]; };
layout(binding = 4) buffer Halves { float16_t halves[]; };

#define H(word) uint16BitsToFloat16(uint16_t(word))
#define BITS(value) uint(float16BitsToUint16(value))

#define baseline w.x + w.y
#define int8_add uint(uint8_t(w.x) + uint8_t(w.y))
#define int16_multiply uint(int16_t(w.x) * int16_t(w.y))
#define int16_shift uint(int16_t(w.x) >> int16_t(w.y))
#define int16_compare uint(int16_t(w.x) < int16_t(w.y))
#define uint16_divide uint(uint16_t(w.x) / uint16_t(w.y))
#define half_to_float floatBitsToUint(float(H(w.x)))
#define float_to_half BITS(float16_t(uintBitsToFloat(w.x)))
#define half_compare uint(H(w.x) < H(w.y))
#define half_add BITS(H(w.x) + H(w.y))
#define half_two_adds BITS(H(w.x) + H(w.y) + H(w.z))
#define half_multiply BITS(H(w.x) * H(w.y))
#define half_fma BITS(fma(H(w.x), H(w.y), H(w.z)))
#define half_divide BITS(H(w.x) / H(w.y))
#define half_sqrt BITS(sqrt(H(w.x)))
#define load_byte uint(bytes[w.x])
#define load_four_bytes uint(bytes[4 * w.x]) + bytes[4 * w.x + 1] + bytes[4 * w.x + 2] + bytes[4 * w.x + 3]
#define load_half floatBitsToUint(float(halves[w.x]))
#define store_byte (bytes[w.x] = uint8_t(w.y), w.z)
#define store_u8vec4 (quads[w.x] = u8vec4(w), w.z)

void main() {
  uvec4 w = operands[gl_GlobalInvocationID.x];
  results[gl_GlobalInvocationID.x] = OPERATION;
}
