// No call remains. With its constant arguments each call folds to a few instructions, so the
// inlining budget must not price it at the callee's full size.
// NONE: OpFunctionCall
// NONE: OpBranch
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer B { uvec4 blocks[]; };
uint field(uvec4 block, uint first, uint count) {
  uint word = first >> 5, shift = first & 31u;
  if (count == 0u) return 0u;
  if (shift + count <= 32u) return bitfieldExtract(block[word], int(shift), int(count));
  uint low = block[word] >> shift;
  uint high = bitfieldExtract(block[word + 1u], 0, int(shift + count - 32u));
  return low | high << (32u - shift);
}
#define F(n) + field(block, (n) % 120u, 1u + (n) % 7u) * (n)
#define F4(n) F(n) F(n + 1u) F(n + 2u) F(n + 3u)
#define F16(n) F4(n) F4(n + 4u) F4(n + 8u) F4(n + 12u)
#define F64(n) F16(n) F16(n + 16u) F16(n + 32u) F16(n + 48u)
void main() {
  uvec4 block = blocks[gl_GlobalInvocationID.x];
  blocks[gl_GlobalInvocationID.x].x = 0u F64(0u) F64(64u);
}
