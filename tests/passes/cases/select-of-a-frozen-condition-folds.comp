// FLAGS: --specialize 0=false
// NONE: OpLoopMerge
// NONE: OpSelect
// RUN: 5 0 -> 5 1
#version 450
layout(constant_id = 0) const bool feature = true;
layout(binding = 0) buffer Data { uint d[]; };
bool is_on(uint x) { return feature && x > 3u; }
bool is_off(uint x) { return !feature || x > 3u; }
void main() {
  uint x = d[0];
  if (x > 1u && is_on(x))
    for (uint i = 0u; i < x; ++i) d[1] += d[1] + 3u;
  if (x > 9u || is_off(x)) d[1] += 1u;
}
