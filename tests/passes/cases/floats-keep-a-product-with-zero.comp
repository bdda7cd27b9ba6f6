// COUNT 3: OpFMul
// Zero times every value is zero only if all are finite.
#version 450
layout(binding = 0) buffer Data { vec3 v; uint is_finite; };
void main() { is_finite = uint(0.0 * v.x * v.y * v.z == 0.0); }
