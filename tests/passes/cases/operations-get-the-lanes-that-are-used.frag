// One vector multiply does for four scalar ones, and one scalar sine for a vector.
// COUNT 1: OpFMul %v4float
// NONE: OpFMul %float
// COUNT 1: OpExtInst %float * Sin
#version 450
layout(location = 0) in vec4 a; layout(location = 1) in vec4 b; layout(location = 0) out vec4 o; layout(location = 1) out float s;
void main() { o = vec4(a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w); s = (sin(a) + b).x; }
