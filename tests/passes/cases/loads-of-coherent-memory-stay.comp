// COUNT 3: OpLoad
#version 450
layout(binding = 0) buffer Data { uint d[]; };
layout(binding = 1) coherent buffer Flag { uint flag; };
void main() {
  d[0] = flag + flag;
  while (flag == 0u) {}
}
