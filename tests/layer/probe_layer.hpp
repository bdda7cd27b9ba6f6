// A layer for the place just above the driver. It records the code that arrives, plays a device without shaderInt64,
// and stands in for what lavapipe lacks: module identifiers, pipeline binaries, NVIDIA's ray tracing and shader
// groups, and operations that are really deferred. It serves one device at a time.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "runtime/layer/vulkan_api.hpp"

namespace hone::testing {

struct ProbeState {
  using Words = std::vector<std::uint32_t>;

  bool hides_int64 = false;

  bool int64_is_enabled = false;
  std::vector<std::string> faults;  // what a real driver would have choked on
  std::vector<Words> compiled;      // the code of each stage and shader object, in order
  std::map<VkShaderModule, Words> modules;
  std::map<std::uint64_t, Words> disk_cache;                  // by module identifier; it outlives devices
  std::vector<std::uint8_t> last_cache_data;                  // given to vkCreatePipelineCache
  const VkSpecializationInfo* last_specialization = nullptr;  // of a compute pipeline
};

[[gnu::visibility("default")]] ProbeState& probe();

}  // namespace hone::testing
