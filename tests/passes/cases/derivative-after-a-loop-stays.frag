// COUNT 2: OpDPdx
#version 450
layout(location = 0) out vec4 color;

void main() {
  float x = 0.0;
  float first = 0.0;
  for (;;) {
    float slope = dFdx(x);
    if (x == 0.0) first = slope;
    if (x + 1.0 > gl_FragCoord.x) break;
    x += 1.0;
  }
  color = vec4(first, dFdx(x), 0, 1);
}
