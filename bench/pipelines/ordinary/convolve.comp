#version 450
// An edge-preserving blur of a 64 by 64 image.

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) buffer Images {
  float source[64 * 64];
  float blurred[64 * 64];
};

float fetch(ivec2 p) {
  p = clamp(p, 0, 63);
  return source[p.y * 64 + p.x];
}

float gaussian(float squared_distance, float sigma) { return exp(-squared_distance / (2.0 * sigma * sigma)); }

void main() {
  ivec2 centre = ivec2(gl_GlobalInvocationID.xy);
  float sum = 0.0, weights = 0.0;
  for (int y = -2; y <= 2; ++y) {
    for (int x = -2; x <= 2; ++x) {
      float value = fetch(centre + ivec2(x, y)), difference = value - fetch(centre);
      float weight = gaussian(float(x * x + y * y), 1.5) * gaussian(difference * difference, 0.2);
      sum += weight * value;
      weights += weight;
    }
  }
  blurred[centre.y * 64 + centre.x] = sum / weights;
}
