// Four component stores are one vector store; o.a = 1 after o = a is one store too.
// COUNT 2: OpStore
#version 450
layout(location = 0) in vec4 a; layout(location = 0) out vec4 o; layout(location = 1) out vec4 q;
void main() { o.rgb = a.rgb * 2.0; o.a = 1.0; q = a; q.x += 1.0; q *= 2.0; }
