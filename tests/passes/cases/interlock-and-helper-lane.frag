// Must hold: the image load and store stay between begin and end; gl_HelperInvocation is read on both sides of demote.
// FLAGS: --target-env=vulkan1.2
// CHECK: OpLoad %bool %gl_HelperInvocation
// CHECK: OpDemoteToHelperInvocation
// CHECK: OpLoad %bool %gl_HelperInvocation
// CHECK: OpBeginInvocationInterlockEXT
// CHECK: OpImageRead
// CHECK: OpImageWrite
// CHECK: OpEndInvocationInterlockEXT
#version 460
#extension GL_ARB_fragment_shader_interlock : require
#extension GL_EXT_demote_to_helper_invocation : require
layout(pixel_interlock_ordered) in;
layout(binding = 0, rgba8) uniform coherent image2D canvas;
layout(location = 0) in vec4 paint;
layout(location = 0) out vec4 colour;
bool idle() { return gl_HelperInvocation; }
void main() {
  bool before = idle();
  if (paint.a < 0.1) demote;
  bool after = idle();
  ivec2 p = ivec2(gl_FragCoord.xy);
  beginInvocationInterlockARB();
  imageStore(canvas, p, mix(imageLoad(canvas, p), paint, paint.a));
  endInvocationInterlockARB();
  colour = vec4(dFdx(float(before != after))) + interpolateAtOffset(paint, vec2(0.25)) + interpolateAtSample(paint.y, 1);
}
