// One matrix is read from the uniform block through an access chain. No Function-storage
// copy of the 128-matrix array remains.
// FLAGS: --target-env=vulkan1.0
// NONE: OpVariable * Function
// COUNT 1: OpLoad %mat4v4float
#version 450
layout(binding = 0) uniform Rig { mat4 joints[128]; };
layout(location = 0) in vec4 position;
layout(location = 1) in int joint;
vec4 skin(mat4 palette[128], int which, vec4 p) { return palette[which] * p; }
void main() { gl_Position = skin(joints, joint, position); }
