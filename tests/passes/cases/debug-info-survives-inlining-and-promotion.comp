// FLAGS: -gVS
// NONE: OpFunctionCall
// NONE: OpVariable * Function
// COUNT 1: DebugInlinedAt
// COUNT 1: DebugFunctionDefinition
// CHECK: DebugValue
// CHECK: OpIMul
// CHECK: DebugValue
// CHECK: OpStore
#version 450
layout(binding = 0) buffer Data { uint d[]; };
uint triple(uint x) {
  return x * 3u;
}
void main() {
  uint result = triple(d[1]);
  d[0] = result;
}
