#pragma once

#include "runtime/device/objects.hpp"
#include "runtime/script/script.hpp"

namespace hone::script {

// Builds a top-level acceleration structure and those below it.
[[nodiscard]] VkAccelerationStructureKHR build_scene(const Script& script, Index top_level, runtime::Objects& objects);

}  // namespace hone::script
