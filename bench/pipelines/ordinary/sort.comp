#version 450
// A bitonic sort of 128 values in shared memory.

layout(local_size_x = 128) in;
layout(binding = 0) buffer Values {
  layout(offset = 32768) float values[128];
};

shared float keys[128];

void order(uint first, uint second, bool ascending) {
  float a = keys[first], b = keys[second];
  keys[first] = ascending ? min(a, b) : max(a, b);
  keys[second] = ascending ? max(a, b) : min(a, b);
}

void main() {
  uint own = gl_LocalInvocationIndex;
  keys[own] = values[own];
  for (uint run = 2; run <= 128; run *= 2) {
    for (uint gap = run / 2; gap > 0; gap /= 2) {
      barrier();
      if ((own & gap) == 0) order(own, own | gap, (own & run) == 0);
    }
  }
  barrier();
  values[own] = keys[own];
}
