// The last bit of the second product can move the result of floor() by one.
// COUNT 3: OpVectorTimesScalar
// NONE: Normalize
#version 450
layout(location = 0) in vec3 v;
layout(location = 1) in vec3 s;
layout(location = 0) out vec3 smooth_result;
layout(location = 1) out vec3 stepped;
layout(location = 2) out float lit;
void main() {
  smooth_result = v * s.x * s.y;
  stepped = floor(v * s.z * s.y);
  lit = dot(normalize(v), s);
}
