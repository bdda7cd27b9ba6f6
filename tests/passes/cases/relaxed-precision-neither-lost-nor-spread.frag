// After optimization, every multiply and add of the mediump loop is RelaxedPrecision, exactly once,
// in each unrolled copy; the division in falloff() is not RelaxedPrecision.
// COUNT 3: OpFMul
// COUNT 3: OpFAdd
// MARKED RelaxedPrecision: OpFMul
// MARKED RelaxedPrecision: OpFAdd
// UNMARKED RelaxedPrecision: OpFDiv
#version 450
#extension GL_EXT_control_flow_attributes : require
precision mediump float;
layout(binding = 0) uniform Kernel { mediump vec4 weights[3]; };
layout(location = 0) in mediump vec4 base;
layout(location = 1) in highp float range;
layout(location = 0) out mediump vec4 colour;
layout(location = 1) out mediump float fade;

highp float falloff(highp float d) { return 40000.0 / d; }

void main() {
  mediump vec4 blend = base;
  [[unroll]] for (int tap = 0; tap < 3; ++tap) blend = blend * weights[tap] + base;
  colour = blend;
  mediump float narrowed = falloff(range);
  fade = narrowed;
}
