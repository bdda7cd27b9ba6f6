// All twelve texels at once would take 48 registers.
// CHECK: OpImageSampleImplicitLod
// CHECK: OpFAdd
// CHECK: OpImageSampleImplicitLod
// CHECK: OpFAdd
// CHECK: OpImageSampleImplicitLod
#version 450
layout(binding = 0) uniform sampler2D t;
layout(location = 0) in vec2 p;
layout(location = 0) out vec4 o;
#define T(n) vec4 t##n = texture(t, p * n);
void main() {
  T(2) T(3) T(4) T(5) T(6) T(7) T(8) T(9) T(10) T(11) T(12) T(13)
  o = t2 + t3 + t4 + t5 + t6 + t7 + t8 + t9 + t10 + t11 + t12 + t13;
}
