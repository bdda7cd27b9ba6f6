// The create infos that the driver gets in place of the application's.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "runtime/layer/objects.hpp"
#include "runtime/layer/structures.hpp"

namespace hone::layer {

// Owns the copied structures, the rewritten code and the temporary modules, and so must outlive the driver's use of
// them. Throws where a shader must be lowered and cannot be.
class PipelineInputs {
 public:
  explicit PipelineInputs(Device& device) : device_(device) {}
  PipelineInputs(const PipelineInputs&) = delete;
  PipelineInputs& operator=(const PipelineInputs&) = delete;
  ~PipelineInputs();

  template <typename CreateInfo>
  const CreateInfo* rewrite(const CreateInfo* infos, std::uint32_t count) {
    for (CreateInfo& info : scratch_.make_writable(infos, count)) rewrite_pipeline(info);
    return infos;
  }

 private:
  void rewrite_pipeline(VkComputePipelineCreateInfo& info);
  void rewrite_pipeline(VkGraphicsPipelineCreateInfo& info);
  void rewrite_pipeline(VkRayTracingPipelineCreateInfoKHR& info);
  void rewrite_pipeline(VkRayTracingPipelineCreateInfoNV& info);
  void rewrite_pipeline(VkPipelineCreateInfoKHR& info);

  template <typename Owner>
  void rewrite_stages(Owner& owner);
  void rewrite_stage(VkPipelineShaderStageCreateInfo& stage);
  std::span<const std::uint32_t> specialize(const Shader& shader, const VkPipelineShaderStageCreateInfo& stage);
  VkShaderModule create_module(std::span<const std::uint32_t> code);

  Device& device_;
  Scratch scratch_;
  std::vector<std::shared_ptr<const Words>> code_;
  // One for each code, since NVIDIA's first shader group must name the same modules as its pipeline.
  std::map<const std::uint32_t*, VkShaderModule> modules_;
};

}  // namespace hone::layer
