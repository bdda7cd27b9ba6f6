// FLAGS: --target-env=vulkan1.2
// COUNT 2: OpImageFetch
#version 450
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x=64) in;
layout(binding=0) nonprivate uniform usamplerBuffer tex;
layout(binding=1, r32ui) workgroupcoherent uniform uimageBuffer img;
layout(binding=2) buffer O { uint o[]; };
void main() {
  int i = int(gl_LocalInvocationIndex);
  uint before = texelFetch(tex, i ^ 1).x;
  controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsImage, gl_SemanticsAcquireRelease);
  imageStore(img, i, uvec4(i));
  controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsImage, gl_SemanticsAcquireRelease | gl_SemanticsMakeAvailable | gl_SemanticsMakeVisible);
  o[i] = texelFetch(tex, i ^ 1).x - before;
}
