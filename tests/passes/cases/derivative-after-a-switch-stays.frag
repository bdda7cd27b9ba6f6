// COUNT 2: OpDPdxFine
// Invocations that enter a switch by different cases need not run together until its merge.
#version 450
layout(location = 0) in float v;
layout(location = 0) out vec2 result;
layout(push_constant) uniform P { int per_pixel; };
void main() {
  int selector = per_pixel != 0 ? int(gl_FragCoord.x) & 1 : 1;
  float inner = 0.0, bias = 0.0;
  switch (selector) {
    case 0: bias = 1.0;
    default: inner = dFdxFine(v) + bias;
  }
  result = vec2(dFdxFine(v), per_pixel != 0 ? 0.0 : inner);
}
