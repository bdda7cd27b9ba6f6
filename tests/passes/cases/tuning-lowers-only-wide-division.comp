// FLAGS: --tune=radv
// NONE: OpUDiv %ulong
// COUNT 1: OpIMul %ulong
// RUN: 0 7 3 0 -> 1431655765 2 3 0
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(binding = 0) buffer B { uint64_t a, b; };
void main() { a = a * (b - 2) / b; }
