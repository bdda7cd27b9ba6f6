#version 450
// A material system in one shader. Each pipeline picks three patterns, a blend, a lighting model and a tone curve.

layout(local_size_x = 8, local_size_y = 8) in;
layout(constant_id = 0) const uint base_pattern = 0;
layout(constant_id = 1) const uint detail_pattern = 0;
layout(constant_id = 2) const uint roughness_pattern = 0;
layout(constant_id = 3) const uint blend_mode = 0;
layout(constant_id = 4) const uint lighting_model = 0;
layout(constant_id = 5) const uint tone_curve = 0;

struct Light {
  vec4 position;
  vec4 colour;
};

layout(binding = 0) buffer Scene {
  Light lights[4];
  vec4 tints[2];
  vec4 pixels[];
};

const float pi = 3.14159265;

vec2 random2(vec2 cell) {
  uvec2 bits = uvec2(ivec2(cell)) * uvec2(0x9e3779b1u, 0x85ebca77u);
  bits = (bits ^ bits.yx >> 15) * 0xc2b2ae3du;
  return vec2(bits >> 8) / 16777216.0;
}

float value_noise(vec2 p) {
  vec2 cell = floor(p), t = smoothstep(0.0, 1.0, fract(p));
  float below = mix(random2(cell).x, random2(cell + vec2(1, 0)).x, t.x);
  float above = mix(random2(cell + vec2(0, 1)).x, random2(cell + vec2(1, 1)).x, t.x);
  return mix(below, above, t.y);
}

float clouds(vec2 p) { return 0.67 * value_noise(p) + 0.33 * value_noise(2.0 * p + 17.0); }

float cells(vec2 p) {
  float nearest = 2.0;
  for (int neighbour = 0; neighbour < 4; ++neighbour) {
    vec2 cell = floor(p - 0.5) + vec2(neighbour & 1, neighbour >> 1);
    nearest = min(nearest, distance(p, cell + random2(cell)));
  }
  return nearest;
}

float bricks(vec2 p) {
  p.x += 0.5 * mod(floor(p.y), 2.0);
  vec2 edge = smoothstep(0.0, 0.1, min(fract(p), 1.0 - fract(p)));
  return edge.x * edge.y * (0.7 + 0.3 * random2(floor(p)).y);
}

float pattern(uint kind, vec2 p) {
  switch (kind) {
    case 0: return 0.5;
    case 1: return mod(floor(p.x) + floor(p.y), 2.0);
    case 2: return bricks(p);
    case 3: return value_noise(p);
    case 4: return clouds(p);
    case 5: return cells(p);
    case 6: return fract(4.0 * length(p) + value_noise(3.0 * p));  // wood
    default: return abs(fract(p.x + 2.0 * clouds(p)) * 2.0 - 1.0);  // marble
  }
}

vec3 blend(vec3 base, vec3 top) {
  switch (blend_mode) {
    case 0: return mix(base, top, 0.5);
    case 1: return base * top;
    case 2: return 1.0 - (1.0 - base) * (1.0 - top);
    case 3: return mix(2.0 * base * top, 1.0 - 2.0 * (1.0 - base) * (1.0 - top), step(0.5, base));
    case 4: return abs(base - top);
    default: return min(base / max(1.0 - top, 0.01), 1.0);
  }
}

float rough_diffuse(vec3 normal, vec3 to_light, vec3 to_eye, float roughness) {
  float lit = dot(normal, to_light), seen = dot(normal, to_eye), variance = roughness * roughness;
  float s = dot(to_light, to_eye) - lit * seen;
  float t = s > 0.0 ? max(lit, seen) : 1.0;
  return 1.0 - 0.5 * variance / (variance + 0.33) + 0.45 * variance / (variance + 0.09) * s / t;
}

float microfacets(vec3 normal, vec3 to_light, vec3 to_eye, float roughness) {
  vec3 halfway = normalize(to_light + to_eye);
  float aligned = max(dot(normal, halfway), 0.0), alpha2 = pow(roughness, 4.0), k = 0.5 * roughness * roughness;
  float spread = aligned * aligned * (alpha2 - 1.0) + 1.0;
  float masking = mix(max(dot(normal, to_light), 0.0), 1.0, k) * mix(max(dot(normal, to_eye), 0.0), 1.0, k);
  float fresnel = mix(0.04, 1.0, pow(1.0 - clamp(dot(halfway, to_eye), 0.0, 1.0), 5.0));
  return fresnel * alpha2 / (4.0 * pi * spread * spread * masking);
}

vec3 reflected(vec3 albedo, vec3 normal, vec3 to_light, vec3 to_eye, float roughness) {
  vec3 diffuse = albedo / pi;
  switch (lighting_model) {
    case 0: return diffuse;
    case 1: return diffuse + pow(max(dot(normal, normalize(to_light + to_eye)), 0.0), 2.0 / roughness);
    case 2: return diffuse * rough_diffuse(normal, to_light, to_eye, roughness);
    case 3: return diffuse + microfacets(normal, to_light, to_eye, roughness);
    default:  // under a clear coat
      return diffuse + microfacets(normal, to_light, to_eye, roughness) + microfacets(normal, to_light, to_eye, 0.1);
  }
}

vec3 tone_map(vec3 c) {
  switch (tone_curve) {
    case 0: return clamp(c, 0.0, 1.0);
    case 1: return c / (1.0 + c);
    case 2: return 1.0 - exp(-c);
    default: return clamp(c * (2.51 * c + 0.03) / (c * (2.43 * c + 0.59) + 0.14), 0.0, 1.0);
  }
}

void main() {
  vec2 p = vec2(gl_GlobalInvocationID.xy) * 0.37;
  vec3 position = vec3(p, -2.0), normal = normalize(vec3(0.1 * p, 1.0)), to_eye = normalize(-position);
  vec3 albedo = blend(tints[0].rgb * pattern(base_pattern, p), tints[1].rgb * pattern(detail_pattern, 4.0 * p));
  float roughness = clamp(pattern(roughness_pattern, 2.0 * p), 0.2, 1.0);

  vec3 colour = vec3(0);
  for (int index = 0; index < int(lights[0].colour.w * 4.0); ++index) {
    vec3 offset = lights[index].position.xyz - position, to_light = normalize(offset);
    vec3 arriving = lights[index].colour.rgb * max(dot(normal, to_light), 0.0) / dot(offset, offset);
    colour += arriving * reflected(albedo, normal, to_light, to_eye, roughness);
  }
  pixels[gl_LocalInvocationIndex] += vec4(tone_map(colour), 1);
}
