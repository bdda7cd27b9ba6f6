#version 450
// Each invocation repeats one step, chosen by the STEP macro, on its own pair of numbers.

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Operands { dvec2 operands[]; };
layout(binding = 1) writeonly buffer Results { double results[]; };
layout(push_constant) uniform Settings { uint steps; };

#define add(x, y) (x + y)
#define multiply(x, y) (x * y)
#define divide(x, y) (y / x)
#define square_root(x, y) sqrt(x * y)
// Chaotic, so one wrong bit would show.
#define logistic_map(x, y) (1.9lf * x * (2.0lf - x))

void main() {
  dvec2 pair = operands[gl_GlobalInvocationID.x];
  precise double x = pair.x;
  for (uint i = 0; i < steps; ++i) x = STEP(x, pair.y);
  results[gl_GlobalInvocationID.x] = x;
}
