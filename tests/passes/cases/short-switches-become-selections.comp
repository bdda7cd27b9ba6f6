// Mesa keeps the phis after a switch alive across the whole of a loop around it.
// NONE: OpSwitch
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer B { vec4 v[]; };
layout(push_constant) uniform P { int n; int mode[8]; };
vec4 pick(int m, vec4 x, uint i) {
  vec4 r = x;
  switch (m) {
    case 0: r = v[i + 1]; break;
    case 1: r = x * v[i + 2]; break;
    case 2: r = x + v[i + 3]; break;
    default: r = x - v[i + 4]; break;
  }
  return r;
}
void main() {
  uint i = gl_GlobalInvocationID.x;
  vec4 x = v[i];
  for (int k = 0; k < n; k++) {
    x = pick(mode[0], x, i + k); x = pick(mode[1], x, i + 2 * k); x = pick(mode[2], x, i + 3 * k); x = pick(mode[3], x, i + 4 * k);
    x = pick(mode[4], x, i + 5 * k); x = pick(mode[5], x, i + 6 * k); x = pick(mode[6], x, i + 7 * k); x = pick(mode[7], x, i + 8 * k);
  }
  v[i] = x;
}
