// After optimization, each OpSampledImage and each load of an image or sampler is in the block
// that consumes it, and no OpPhi or OpSelect has an image or sampler type.
// COUNT 3: OpSampledImage
// COUNT 3: OpLoad * %bilinear
// COUNT 2: OpLoad * %day
// COUNT 1: OpPhi
// CHECK: OpPhi %v4float
// NONE: OpSelect %
#version 450
layout(binding = 0) uniform texture2D day;
layout(binding = 1) uniform texture2D night;
layout(binding = 2) uniform sampler bilinear;
layout(location = 0) in vec3 uvt;
layout(location = 0) out vec4 colour;

void main() {
  vec4 sky = textureLod(sampler2D(day, bilinear), uvt.xy, 0.0);
  vec4 glow;
  if (uvt.z < sky.a) glow = textureLod(sampler2D(day, bilinear), uvt.yx, 0.0);
  else glow = textureLod(sampler2D(night, bilinear), uvt.yx, 0.0);
  colour = sky + glow;
}
