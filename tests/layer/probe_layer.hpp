// A layer for the place just above the driver. It records the code that arrives, plays a device without shaderInt64,
// and stands in for what lavapipe lacks: module identifiers, pipeline binaries, NVIDIA's ray tracing and shader
// groups, and operations that are really deferred. It also has the quirks of other drivers. It serves one device at a
// time.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "runtime/layer/vulkan_api.hpp"

namespace hone::testing {

// A structure of an extension that is newer than every layer and driver.
struct UnknownToAll {
  VkStructureType sType = static_cast<VkStructureType>(1999999001);
  const void* pNext = nullptr;
  std::uint64_t payload[3] = {11, 22, 33};
};

struct ProbeState {
  using Words = std::vector<std::uint32_t>;

  bool hides_int64 = false;
  VkDriverId driver_id{};
  bool hides_graphics_stores = false;
  bool lacks_robust_update_after_bind = false;
  bool spoils_devices_with_extensions = false;  // with an invalid queue priority
  std::uint32_t most_extensions = UINT32_MAX;   // that a device can be made with
  std::string broken_extension;                 // it is offered, and no device can be made with it
  void (*lower_limits)(VkPhysicalDeviceLimits&) = nullptr;
  // Called inside the first join of a deferred operation, which the next join then completes.
  std::function<void()> while_joined;

  bool int64_is_enabled = false;
  std::vector<std::string> faults;  // what a real driver would have choked on
  std::vector<Words> compiled;      // the code of each stage and shader object, in order
  std::map<VkShaderModule, Words> modules;
  std::map<std::uint64_t, Words> disk_cache;  // by module identifier; it outlives devices
  std::vector<std::uint8_t> last_cache_data;  // given to vkCreatePipelineCache
  std::vector<std::uint32_t> batch_sizes;     // of compute pipelines
  VkComputePipelineCreateInfo last_compute{};
  const void* last_module_allocator = nullptr;  // its user data
  int unknown_structures_seen = 0;
};

[[gnu::visibility("default")]] ProbeState& probe();

}  // namespace hone::testing
