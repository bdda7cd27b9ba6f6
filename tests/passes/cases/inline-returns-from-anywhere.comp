// NONE: OpFunctionCall
// NONE: OpVariable * Function
// RUN: 0 0 -> 0 100
// RUN: 1 0 -> 1 12
// RUN: 2 0 -> 2 202
// RUN: 9 0 -> 9 7
#version 450
layout(binding = 0) buffer Data { uint d[]; };
uint find(uint key) {
  if (key == 0u) return 100u;
  for (uint i = 1u; i < 4u + d[1]; i++) {
    switch (key) {
      case 1u:
        for (uint j = 0u; j < 3u + d[1]; j++)
          if (i + j == 3u) return 10u * i + j;
        break;
      case 2u:
        if (i == 2u) return 200u + i;
    }
  }
  return 7u;
}
void main() {
  d[1] = find(d[0]);
}
