// Shared variables are implicitly coherent, so a loop may be waiting on one.
// COUNT 1: OpLoopMerge
#version 450
layout(local_size_x=64) in;
layout(binding=0) buffer B { uint v[]; };
shared uint ready, payload;
void main() {
  if (gl_LocalInvocationIndex == 0) ready = 0;
  barrier();
  if (gl_LocalInvocationIndex == 0) { payload = v[0]; memoryBarrierShared(); ready = 1; }
  if (gl_LocalInvocationIndex == 63) { while (ready == 0) {} memoryBarrierShared(); v[1] = payload; }
}
