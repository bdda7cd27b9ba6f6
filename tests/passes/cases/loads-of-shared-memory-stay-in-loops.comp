// Shared variables are implicitly coherent, so each iteration reads again.
// NONE: OpUnreachable
#version 450
layout(local_size_x=64) in;
layout(binding=0) buffer B { uint v[]; };
shared uint ready;
void main() {
  if (gl_LocalInvocationIndex == 0) ready = 0;
  barrier();
  if (gl_LocalInvocationIndex == 0) ready = 1;
  uint n = 0;
  if (ready == 0) { while (ready == 0) ++n; v[0] = n; }
}
