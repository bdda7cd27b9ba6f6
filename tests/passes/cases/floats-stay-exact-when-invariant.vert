// COUNT 2: OpFMul
#version 450
layout(location = 0) in float x;
invariant gl_Position;
void main() { gl_Position = vec4(x * 3.0 * 5.0); }
