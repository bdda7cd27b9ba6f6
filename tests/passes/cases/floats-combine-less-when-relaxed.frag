// COUNT 2: OpFMul
// COUNT 2: OpFDiv
// A mediump float may be computed in 16 bits, where these constants' products are out of range.
#version 450
precision mediump float;
layout(location = 0) in vec2 x;
layout(location = 0) out vec2 result;
void main() { result = vec2(x.x * 300.0 * 300.0, x.y / 1024.0 / 1024.0); }
