// FLAGS: --strip-unused-interface
// CHECK: OpEntryPoint * %gl_in %colour
#version 450
#extension GL_NV_geometry_shader_passthrough : require
layout(triangles) in;
layout(passthrough) in gl_PerVertex { vec4 gl_Position; } gl_in[];
layout(location=0, passthrough) in vec4 colour[];
layout(push_constant) uniform P { int layer; };
void main() { gl_Layer = layer; }
