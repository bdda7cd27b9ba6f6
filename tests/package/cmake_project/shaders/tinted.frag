#version 450
#include "the tint.glsl"
layout(location = 0) out vec4 colour;
void main() { colour = tint * LEVEL; }
