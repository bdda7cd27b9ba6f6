// The optimized module is valid and still discards: OpKill must not end up inside the loop's
// continue construct.
// COUNT 1: OpKill
// COUNT 1: OpFunctionCall
#version 450
layout(location = 0) in vec2 ray;
layout(location = 0) out float depth;

float advance(float t) {
  if (t > ray.y) discard;
  return t * 1.5 + 0.25;
}

void main() {
  float total = 0.0;
  for (float t = ray.x; total < 8.0; t = advance(t)) total += abs(t) + 0.125;
  depth = total;
}
