// NONE: Sin
// RUN: 2 0 -> 2 9
#version 450
layout(binding = 0) buffer Data { uint d[]; };
void main() {
  vec3 v = vec3(float(d[0]), sin(float(d[1])), 1.0) * 3.0;
  d[1] = uint(v.x + v.z);
}
