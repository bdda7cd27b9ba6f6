// An alpha that is never written costs nothing to export.
// NONE: OpCompositeConstruct
// NONE: OpUndef
#version 450
layout(location = 0) in vec3 a;
layout(location = 0) out vec4 o;
void main() { o.rgb = a; }
