// FLAGS: --passes=lower_vars_to_ssa,opt_constant_folding --target-env=vulkan1.1
// NONE: OpKill
// COUNT 1: OpDemoteToHelperInvocation
// NONE: OpBranch
#version 450
#extension GL_EXT_demote_to_helper_invocation : require
void main() {
  float alpha = 0.25;
  if (alpha > 0.5) discard;
  if (alpha < 0.5) demote;
}
