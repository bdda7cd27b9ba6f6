// The create infos that the driver gets in place of the application's.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "runtime/layer/objects.hpp"
#include "runtime/layer/structures.hpp"

namespace hone::layer {

// A structure in the chain overrides the create info's own flags.
inline const VkPipelineCreateFlags2CreateInfoKHR* find_wide_flags(const void* chain) {
  return find_structure<VkPipelineCreateFlags2CreateInfoKHR>(chain,
                                                             VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR);
}

template <typename CreateInfo>
VkFlags64 flags_of(const CreateInfo& info) {
  const auto* wide = find_wide_flags(info.pNext);
  return wide ? wide->flags : info.flags;
}

// Owns the copied structures, the rewritten code and the temporary modules, and so must outlive the driver's use of
// them. Throws where a shader must be lowered and cannot be.
class PipelineInputs {
 public:
  PipelineInputs(Device& device, const HostMemory& memory)
      : device_(device), memory_(memory), scratch_(memory), code_(memory), modules_(memory) {}
  PipelineInputs(const PipelineInputs&) = delete;
  PipelineInputs& operator=(const PipelineInputs&) = delete;
  ~PipelineInputs();

  // Changes a copy of the application's create info. False if a shader would have to be compiled and may not be.
  template <typename CreateInfo>
  [[nodiscard]] bool rewrite(CreateInfo& info, bool may_compile) {
    effort_ = {.may_optimize = !(flags_of(info) & VK_PIPELINE_CREATE_DISABLE_OPTIMIZATION_BIT),
               .may_compile = may_compile};
    lacks_code_ = false;
    rewrite_pipeline(info);
    return !lacks_code_;
  }

  // For the commands that ask about a pipeline without creating it.
  const VkPipelineCreateInfoKHR* rewrite_query(const VkPipelineCreateInfoKHR* info);

  Scratch& scratch() { return scratch_; }

 private:
  void rewrite_pipeline(VkComputePipelineCreateInfo& info);
  void rewrite_pipeline(VkGraphicsPipelineCreateInfo& info);
  void rewrite_pipeline(VkRayTracingPipelineCreateInfoKHR& info);
  void rewrite_pipeline(VkRayTracingPipelineCreateInfoNV& info);

  template <typename Owner>
  void rewrite_stages(Owner& owner);
  void rewrite_stage(VkPipelineShaderStageCreateInfo& stage);
  void rewrite_inline_module(VkPipelineShaderStageCreateInfo& stage, const VkShaderModuleCreateInfo& given);
  void rewrite_identifier(VkPipelineShaderStageCreateInfo& stage,
                          const VkPipelineShaderStageModuleIdentifierCreateInfoEXT& given);
  const Code* code_for(const Shader& shader, const VkPipelineShaderStageCreateInfo& stage);
  VkShaderModule create_module(const Code& code);

  Device& device_;
  const HostMemory memory_;
  Scratch scratch_;
  HostVector<std::shared_ptr<const Code>> code_;
  // One for each code, since NVIDIA's first shader group must name the same modules as its pipeline.
  std::map<const Code*, VkShaderModule, std::less<>, HostAllocator<std::pair<const Code* const, VkShaderModule>>>
      modules_;
  // Of the pipeline in hand.
  Effort effort_;
  bool lacks_code_ = false;
};

}  // namespace hone::layer
