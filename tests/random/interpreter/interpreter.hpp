// A second judge beside the device: it runs the SPIR-V of random programs much sooner than lavapipe
// compiles it, and notices undefined values and operations, which a driver tends to hide. It shares no code with Hone.
#pragma once

#include <cstdint>
#include <span>

#include "tests/random/interface.hpp"

namespace hone::random {

// As run_shader(), for a valid module. Throws std::runtime_error where the behaviour is undefined or an instruction is
// unknown.
Outcome interpret(std::span<const std::uint32_t> spirv, const Launch& launch = {});

}  // namespace hone::random
