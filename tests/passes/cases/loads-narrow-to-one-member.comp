// Only the member that is used is loaded, not the whole 4 KiB record.
// FLAGS: --target-env=vulkan1.2
// NONE: OpLoad %Record
// COUNT 1: OpLoad %v4float
#version 450
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 64) in;
struct Record { vec4 history[255]; vec4 latest; };
layout(std430, binding = 0) readonly buffer In { Record records[]; };
layout(std430, binding = 1) writeonly buffer Out { vec4 results[]; };
vec4 newest(Record r) { return r.latest; }
void main() { results[gl_GlobalInvocationID.x] = newest(records[gl_GlobalInvocationID.x]); }
