// FLAGS: --lower=int64
// NONE: OpAccessChain %_ptr_PushConstant_v2uint
// CHECK: OpLoad %_arr_v2uint_uint_4
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x=4) in;
layout(push_constant) uniform P { u64vec4 v; };
layout(binding = 0) buffer D { uint64_t d[]; };
void main(){ d[gl_LocalInvocationIndex] = v[gl_LocalInvocationIndex]; }
