// COUNT 3: OpStore
// NONE: Workgroup
// RUN: 0 1 2 -> 2 9 7
#version 450
layout(binding = 0) buffer Data { uint d[]; };
shared uint unread[4];
void main() {
  d[0] = 1u;
  unread[d[1]] = 1u;
  d[0] = 2u;
  d[1] = 9u;
  d[2] = 7u;
}
