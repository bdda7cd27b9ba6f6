#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_scalar_block_layout : require
struct Block { float16_t scale; uint8_t codes[3]; u16vec3 rest; };
layout(buffer_reference, buffer_reference_align = 2, scalar) buffer Far { i8vec3 bytes; f16mat2x3 m; };
layout(binding = 0, scalar) buffer Data { int8_t first; Block blocks[]; } data[2];
layout(binding = 1) uniform Table { f16vec2 entries[4]; } table;
layout(push_constant) uniform Push { Far far; uint16_t index; } push;
layout(location = 0) in f16vec2 place;
layout(location = 0) out i16vec4 colour;
void main() {
  uint i = push.index;
  data[1].blocks[i] = data[i].blocks[data[0].blocks.length() - 1];
  data[0].blocks[i].codes[i] = uint8_t(push.far.bytes[i]);
  push.far.m[i].yz = table.entries[i] * place;
  colour = i16vec4(data[0].blocks[2].rest, data[0].first);
}
