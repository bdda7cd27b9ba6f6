#version 310 es
// Another shader may keep this loop, and must come to the same position.
// NONE: OpLoopMerge
// COUNT 3: OpFMul
// COUNT 3: OpFSub
#extension GL_EXT_control_flow_attributes : require
layout(location = 0) in highp vec4 position;
layout(location = 1) in highp vec4 tint;
layout(location = 0) out highp vec4 colour;
invariant gl_Position;
void main() {
  highp vec4 p = position;
  colour = tint;
  [[unroll]] for (highp int i = 1; i < 4; ++i) {
    mediump float f = float(i);
    mediump float lift = (f + 1.0) * 0.1 + 0.3;
    p.z += lift;
    mediump float drop = 2049.0 - f;  // exact in 16 bits, but for its operand
    p.w += drop;
  }
  gl_Position = p;
}
