#version 450
// One step of particles that attract each other and bounce off a floor.

layout(local_size_x = 64) in;

struct Particle {
  vec4 position;  // w is the mass
  vec4 velocity;
};

layout(binding = 0) buffer State {
  float time_step;
  Particle before[64];
  Particle after[64];
};

vec3 pull(vec3 position, vec4 other) {
  vec3 offset = other.xyz - position;
  float inverse_distance = inversesqrt(dot(offset, offset) + 0.01);
  return offset * other.w * inverse_distance * inverse_distance * inverse_distance;
}

void bounce(inout Particle particle) {
  if (particle.position.y >= 0.0) return;
  particle.position.y = -particle.position.y;
  particle.velocity.xyz = 0.8 * reflect(particle.velocity.xyz, vec3(0, 1, 0));
}

void main() {
  Particle particle = before[gl_GlobalInvocationID.x];
  vec3 acceleration = vec3(0, -9.81, 0);
  for (int other = 0; other < 64; ++other) acceleration += pull(particle.position.xyz, before[other].position);
  particle.velocity.xyz += time_step * acceleration;
  particle.position.xyz += time_step * particle.velocity.xyz;
  bounce(particle);
  after[gl_GlobalInvocationID.x] = particle;
}
