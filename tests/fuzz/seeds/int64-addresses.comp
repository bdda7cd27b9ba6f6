#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_debug_printf : require
layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node { Node next; u64vec2 key; uint values[]; };
layout(push_constant) uniform Roots { uint64_t address; };
layout(constant_id = 0) const uint64_t wanted = 5;
const u64vec2 derived = u64vec2(wanted * 3, wanted >> 33);
shared u64vec2 last;
void main() {
  for (Node node = Node(address); uint64_t(node) != 0; node = node.next) {
    last = node.key + derived;
    node.values[uint(last.x)] = 1;
    debugPrintfEXT("%v2lu", last);
  }
}
