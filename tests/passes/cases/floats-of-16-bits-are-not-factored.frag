// COUNT 2: OpFMul
// Halving each term first is how an average avoids overflow.
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
layout(location = 0) in vec4 a;
layout(location = 1) in vec4 b;
layout(location = 0) out vec4 result;
void main() {
  float16_t x = float16_t(a.x), y = float16_t(b.x);
  result = vec4(x * 0.5hf + y * 0.5hf);
}
