#version 450
layout(location = 0) in dvec3 position;
layout(location = 2) in dmat2 turn;
layout(location = 0) out Block { flat double d[2]; flat dvec4 v; } next;
layout(push_constant) uniform Push { dvec2 shift; } push;
void main() {
  next.d[gl_VertexIndex & 1] = push.shift.x;
  next.v = dvec4(turn[1], position.zy);
}
