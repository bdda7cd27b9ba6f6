// FLAGS: --graphics-robust-access
// RUN: 1 0 0 0 5 6 7 -> 1 20 2 6 5 9 7
// RUN: -3 0 0 0 5 6 7 -> -3 10 1 5 9 6 7
// RUN: 0x7fffffff 0 0 0 5 6 7 -> 0x7fffffff 30 4 7 5 6 9
#version 450
layout(constant_id = 0) const int count = 3;
layout(binding = 0) buffer Data { int i, element, component, item, items[]; };
shared int table[count];
void main() {
  for (int n = 0; n < count; ++n) table[n] = 10 * (n + 1);
  element = table[i];
  ivec4 vector = ivec4(1, 2, 3, 4);
  component = vector[i];
  item = items[i];
  items[i] = 9;
}
