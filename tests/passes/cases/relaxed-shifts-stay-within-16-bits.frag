// NONE: OpShiftRightLogical * %uint_16
// NONE: OpShiftRightLogical * %uint_24
// A mediump integer may have 16 bits, which two shifts by 8 empty and one shift by 16 does not.
#version 450
precision mediump int;
layout(location = 0) flat in uint word;
layout(location = 0) out uvec4 bytes;
void main() {
  uint rest = word;
  uvec4 parts;
  for (int i = 0; i < 4; ++i) { parts[i] = rest & 255u; rest >>= 8u; }
  bytes = parts;
}
