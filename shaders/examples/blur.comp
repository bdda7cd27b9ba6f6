#version 450
#extension GL_EXT_control_flow_attributes : require
// One horizontal pass of a Gaussian blur, with a row of pixels cached in shared memory.

#include "colour.glsl"

const int radius = 4;
const int width = 64;
const float weights[radius + 1] = float[](0.2270, 0.1946, 0.1216, 0.0541, 0.0162);

layout(local_size_x = width) in;
layout(binding = 0, rgba8) uniform readonly image2D source;
layout(binding = 1, rgba8) uniform writeonly image2D target;

shared vec3 row[width + 2 * radius];

vec3 load_linear(ivec2 position) {
  return to_linear(imageLoad(source, clamp(position, ivec2(0), imageSize(source) - 1)).rgb);
}

void main() {
  ivec2 position = ivec2(gl_GlobalInvocationID.xy);
  int lane = int(gl_LocalInvocationID.x);
  row[lane] = load_linear(position - ivec2(radius, 0));
  if (lane < 2 * radius) row[width + lane] = load_linear(position + ivec2(width - radius, 0));
  barrier();

  vec3 sum = vec3(0);
  [[unroll]] for (int offset = -radius; offset <= radius; ++offset) {
    sum += weights[abs(offset)] * row[lane + radius + offset];
  }
  if (position.x < imageSize(target).x) imageStore(target, position, vec4(to_srgb(sum), 1));
}
