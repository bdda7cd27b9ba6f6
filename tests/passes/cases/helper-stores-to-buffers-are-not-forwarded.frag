// A helper invocation's store to a buffer has no effect, so its load must happen. Its outputs keep what it stores.
// COUNT 1: OpLoad %float
#version 450
layout(binding = 0) buffer Data { float cell; };
layout(location = 0) out float color;
void main() {
  cell = 1.0;
  color = dFdx(cell);
  color += 2.0;
}
