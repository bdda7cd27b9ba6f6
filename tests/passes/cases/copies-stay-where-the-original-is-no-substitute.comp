// The first original changes before its copy is read, and push constants may not be indexed differently by each
// invocation.
// COUNT 2: OpVariable * Function
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer B { uint v[4]; uint result[4]; };
layout(push_constant) uniform P { uint table[4]; };
void main() {
  uint i = gl_LocalInvocationIndex;
  uint before[4] = v;
  uint pushed[4] = table;
  v[i] = 0;
  result[i] = before[i] + pushed[i];
}
