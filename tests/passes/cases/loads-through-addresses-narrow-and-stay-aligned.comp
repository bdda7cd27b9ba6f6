// FLAGS: --target-env=vulkan1.2
// COUNT 1: OpLoad %uint * Aligned 4
// COUNT 1: OpLoad %v2uint * Aligned 8
// NONE: OpLoad %Record
#version 450
#extension GL_EXT_buffer_reference : require
struct Record { uint a, b; uvec2 c; vec4 rest[8]; };
layout(buffer_reference, buffer_reference_align = 16) buffer Far { Record record; };
layout(binding = 0) buffer B { Far far; uvec2 result; };
uvec2 sum(Record r) { return r.b + r.c; }
void main() { result = sum(far.record); }
