// COUNT 1: OpVectorShuffle
// NONE: OpCompositeInsert
// NONE: OpCompositeExtract
// RUN: 1 2 3 4 -> 4 3 9 1
#version 450
layout(binding = 0) buffer Data { uint d[]; };
layout(binding = 0) buffer Vector { uvec4 v; };
void main() {
  uvec4 from = v, to;
  to.x = from.w;
  to.y = from.z;
  to.zw = uvec2(9u, from.x);
  v = to;
}
