// FLAGS: -Os --target-env=vulkan1.1
// COUNT 3: OpReturn
#version 450
#extension GL_EXT_shader_16bit_storage : require
layout(binding=0) buffer B { uint v[4]; uint16_t h; uint16_t g; };
void f() {
  for (uint i = 0;; ++i) { if (v[i] == 0) return; if (uint(h) == v[i]) break; }
  g = h;
}
void main() { f(); }
