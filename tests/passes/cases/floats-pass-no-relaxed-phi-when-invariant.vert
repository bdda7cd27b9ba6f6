#version 310 es
// Another shader may unroll this loop, and must come to the same position.
// COUNT 1: OpLoopMerge
// UNMARKED RelaxedPrecision: OpPhi %float
layout(location = 0) in highp vec4 position;
layout(location = 1) in highp vec4 tint;
layout(location = 0) out highp vec4 colour;
invariant gl_Position;
void main() {
  mediump float z = position.z;
  colour = tint;
  for (highp int i = 1; i < 4; ++i) {
    z = z + position.w;
    colour = sin(colour * z) + cos(colour.yzwx * tint) * exp(colour.zwxy) - log(colour.wxyz + tint) * sqrt(colour + z);
  }
  gl_Position = vec4(position.xy, z, 1.0);
}
