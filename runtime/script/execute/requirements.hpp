// What a script needs of a device. Each function throws Unsupported with the name of what is missing.
#pragma once

#include <span>
#include <string_view>

#include "runtime/device/device.hpp"
#include "runtime/script/script.hpp"

namespace hone::script {

// Checks what the script declares. Returns the part of that, and of what its pipelines use undeclared, that the device
// offers but was opened without.
[[nodiscard]] runtime::Abilities check_requirements(const Script& script, const runtime::Device& device);

void check_subgroup_stage(const runtime::Device& device, VkShaderStageFlagBits stage);

void require(const runtime::Context& context, std::string_view ability);

}  // namespace hone::script
