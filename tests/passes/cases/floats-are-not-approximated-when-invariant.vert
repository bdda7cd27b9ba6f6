// COUNT 3: Sin
// With -DSHADED the loop stays and the device computes the sines, so without it they must not be folded.
#version 450
invariant gl_Position;
layout(location = 0) in vec4 position;
layout(location = 0) out vec4 colour;
void main() {
  vec4 p = position;
  vec4 c = vec4(0);
  for (int i = 1; i < 4; ++i) {
    p.y += p.x * sin(float(i));
#ifdef SHADED
    c = normalize(c + p * p.wzyx) * exp(c.yzwx) + fract(c * p) - sqrt(abs(c + position));
#endif
  }
  gl_Position = p;
  colour = c;
}
