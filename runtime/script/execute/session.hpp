// The device's side of one run of a script: what every kind of pipeline shares.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "runtime/device/objects.hpp"
#include "runtime/script/execute/storage.hpp"
#include "runtime/script/script.hpp"
#include "spirv/emulation.hpp"

namespace hone::script {

// The code to run for one of a script's shaders.
struct Module {
  std::vector<std::uint32_t> spirv;
  std::vector<SplitSpecialization> split_specializations;
  spirv::TypeFeatures emulated = 0;
};

class Session {
 public:
  Session(const Script& script, std::span<const Module> modules, runtime::Context& context, const Leniency& leniency)
      : script(script),
        context(context),
        objects(context),
        storage(script, objects, leniency, !modules.empty() && (modules[0].emulated & spirv::feature::narrow_storage)),
        modules_(modules) {}

  // Call before each run of the pipeline: it brings buffers, images and push constants up to date.
  const runtime::Bindings& prepare_bindings(Index pipeline);
  std::vector<VkPipelineShaderStageCreateInfo> create_stages(const Pipeline& pipeline);
  // For the commands of a dispatch, a draw or a trace.
  void submit_run(const std::function<void(VkCommandBuffer)>& record);
  [[nodiscard]] spirv::TypeFeatures emulated_in(const Pipeline& pipeline) const {
    return modules_[pipeline.stages.front().shader].emulated;
  }

  const Script& script;
  runtime::Context& context;
  runtime::Objects objects;
  Storage storage;
  std::vector<double>* run_seconds = nullptr;  // if set, gets the time of each run

 private:
  runtime::Descriptor describe(const Binding& binding);
  VkDescriptorBufferInfo buffer_range(const Binding& binding);
  const void* subgroup_size_request(const PipelineStage& stage);

  std::span<const Module> modules_;
  std::map<Index, runtime::Bindings> bindings_;
  std::map<Index, VkSampler> samplers_;
  std::map<Index, VkAccelerationStructureKHR> structures_;
  std::map<std::uint32_t, VkPipelineShaderStageRequiredSubgroupSizeCreateInfo> subgroup_sizes_;
};

}  // namespace hone::script
