// A global's initializer calls a function before main's DebugFunctionDefinition.
// FLAGS: -gVS --target-env=vulkan1.3
// NONE: OpFunctionCall
#version 460
layout(location=0) in float k; layout(location=0) out float o;
float f(float x){ while (x>1.0) x=sqrt(x)-o; return x;}
float g = f(k);
void main(){ o=g; }
