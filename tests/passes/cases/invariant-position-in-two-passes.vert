// gl_Position is computed as written, whatever else the shader computes from the same values.
// FLAGS: --target-env=vulkan1.2 -DCOLOUR
// CHECK: OpFDiv %float %float_1
// CHECK: OpFMul
// CHECK: OpFMul
// CHECK: OpFMul
// CHECK: OpFAdd
// CHECK: OpFAdd * %float_1
// CHECK: OpFAdd * %float_2
// COUNT 2: OpMatrixTimesVector
#version 450
layout(binding = 0) uniform U { mat4 model; mat4 view; float w; };
layout(location = 0) in vec3 p;
layout(location = 0) out vec4 world;
invariant gl_Position;
vec4 place(vec3 q) { float k = 1.0 / w; return model * vec4(q.x * k, q.y * q.x + q.y * q.z, (q.z + 1.0) + 2.0, 1.0); }
void main() {
  vec4 at = place(p);
#ifdef COLOUR
  world = at + 1.0 / w + (p.z + 1.0) + p.y * p.x;
#endif
  gl_Position = view * at;
}
