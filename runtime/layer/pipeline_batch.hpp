// One call that creates several pipelines, of which each may fail by itself.
//
// The driver gets those that the layer does not refuse, and all at once where it can. But a pipeline with EARLY_RETURN
// may end the batch, so the driver is asked about it before any shader of a later one is compiled.
#pragma once

#include <algorithm>
#include <span>

#include "runtime/layer/pipeline_inputs.hpp"

namespace hone::layer {

// `CallDriver` takes a count, the create infos and a place for the handles.
template <typename CreateInfo, typename CallDriver>
class PipelineBatch {
 public:
  PipelineBatch(Device& device, const HostMemory& memory, std::span<const CreateInfo> given, VkPipeline* pipelines,
                CallDriver call_driver)
      : device_(device),
        given_(given),
        pipelines_(pipelines),
        call_driver_(call_driver),
        inputs_(device, memory),
        waiting_(memory),
        places_(memory),
        handles_(given.size(), memory) {
    // Once the driver has made a pipeline, nothing may throw.
    waiting_.reserve(given.size());
    places_.reserve(given.size());
  }

  VkResult create() {
    for (std::size_t place = 0; place < given_.size(); ++place) {
      const VkFlags64 flags = flags_of(given_[place]);
      const bool may_compile = !(flags & VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT);
      VkResult prepared = prepare(place, may_compile && !may_end_early_);
      if (prepared == VK_PIPELINE_COMPILE_REQUIRED && may_compile) {
        if (!submit()) return result_;
        prepared = prepare(place, true);
      }
      note(prepared);
      if (!returns_early(place)) continue;
      if (prepared != VK_SUCCESS) break;
      may_end_early_ = true;
    }
    submit();
    return result_;
  }

 private:
  [[nodiscard]] bool returns_early(std::size_t place) const {
    return flags_of(given_[place]) & VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT;
  }

  // The first error outweighs VK_PIPELINE_COMPILE_REQUIRED, which outweighs success.
  void note(VkResult result) {
    if (result_ >= 0 && result != VK_SUCCESS) result_ = result;
  }

  VkResult prepare(std::size_t place, bool may_compile) {
    return guarded(device_, [&] {
      CreateInfo info = given_[place];
      if (!inputs_.rewrite(info, may_compile)) return VK_PIPELINE_COMPILE_REQUIRED;
      if (flags_of(info) & VK_PIPELINE_CREATE_DERIVATIVE_BIT) renumber_base(info);
      waiting_.push_back(info);
      places_.push_back(place);
      return VK_SUCCESS;
    });
  }

  // A derivative's base may have moved in the array, have been created already, or have failed.
  void renumber_base(CreateInfo& info) {
    const auto base = static_cast<std::size_t>(info.basePipelineIndex);
    if (base >= given_.size()) return;
    if (const auto found = std::ranges::find(places_, base); found != places_.end()) {
      info.basePipelineIndex = static_cast<std::int32_t>(found - places_.begin());
      return;
    }
    info.basePipelineIndex = -1;
    info.basePipelineHandle = pipelines_[base];
    if (info.basePipelineHandle != VK_NULL_HANDLE) return;
    info.flags &= ~VK_PIPELINE_CREATE_DERIVATIVE_BIT;
    if (const auto* wide = find_wide_flags(info.pNext)) {
      auto* writable = inputs_.scratch().make_writable_in_chain(info.pNext, wide);
      if (!writable) throw std::runtime_error("a derivative's base pipeline was not created");
      writable->flags &= ~VkFlags64{VK_PIPELINE_CREATE_DERIVATIVE_BIT};
    }
  }

  // False if a failure ends the batch.
  bool submit() {
    if (waiting_.empty()) return true;
    std::fill_n(handles_.begin(), waiting_.size(), VkPipeline{});
    const VkResult result = call_driver_(static_cast<std::uint32_t>(waiting_.size()), waiting_.data(), handles_.data());
    note(result);
    bool goes_on = true;
    for (std::size_t index = 0; index < places_.size(); ++index) {
      pipelines_[places_[index]] = handles_[index];
      if (handles_[index] == VK_NULL_HANDLE && returns_early(places_[index])) goes_on = false;
    }
    waiting_.clear();
    places_.clear();
    may_end_early_ = false;
    return goes_on;
  }

  Device& device_;
  std::span<const CreateInfo> given_;
  VkPipeline* pipelines_;
  CallDriver call_driver_;
  PipelineInputs inputs_;
  HostVector<CreateInfo> waiting_;  // rewritten, and not yet given to the driver
  HostVector<std::size_t> places_;  // of those, in the application's array
  HostVector<VkPipeline> handles_;
  bool may_end_early_ = false;  // at one of those
  VkResult result_ = VK_SUCCESS;
};

template <typename CreateInfo, typename CallDriver>
VkResult create_batch(Device& device, const HostMemory& memory, std::span<const CreateInfo> infos,
                      VkPipeline* pipelines, CallDriver call_driver) noexcept {
  std::fill_n(pipelines, infos.size(), VkPipeline{});
  return guarded(device, [&] { return PipelineBatch(device, memory, infos, pipelines, call_driver).create(); });
}

}  // namespace hone::layer
