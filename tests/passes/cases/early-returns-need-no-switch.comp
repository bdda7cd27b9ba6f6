// Mesa would compile a switch around nested early returns as a loop that runs once.
// NONE: OpSwitch
// NONE: OpFunctionCall
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer B { uint v[]; };
layout(push_constant) uniform P { uint n; uint mode; };
void update(uint i, uint k) {
  uint x = v[i + k];
  if (mode == 1) { x = v[x]; if (x > 100) return; x += v[x + 1]; }
  else if (mode == 2) { x = v[x + 2]; if (x < 7) return; }
  if ((x & 3) != 0) { x = v[x + 3]; if (x == 9) return; }
  v[i] = x;
}
void main() { for (uint k = 0; k < n; k++) update(gl_GlobalInvocationID.x, k); }
