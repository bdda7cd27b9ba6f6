// CHECK: OpBranchConditional
// CHECK: OpAccessChain * %a %int_3
#version 450
layout(vertices=1) out;
layout(location=0) in vec4 a[];
layout(location=0) out vec4 b[];
void main(){ vec4 x=a[0]; if (gl_PatchVerticesIn>3) x+=a[3]; b[gl_InvocationID]=x; }
