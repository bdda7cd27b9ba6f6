// Runs a random program on the device, with the resources of interface.hpp.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/device/device.hpp"
#include "tests/random/interface.hpp"

namespace hone::random {

runtime::Device& device();

Outcome run_shader(const std::vector<std::uint32_t>& spirv, const Launch& launch);

}  // namespace hone::random
