// Takes programs with the interface of generators.hpp to SPIR-V and to the device, with no part of the optimizer.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace hone::random {

// GLSL or assembly, for SPIR-V 1.5 unless it says "Version: 1.3". Throws on an error in the text.
std::vector<std::uint32_t> translate(const std::string& program);

// The validator's objection.
std::optional<std::string> find_invalid(std::span<const std::uint32_t> spirv);

// What the device lacks.
std::optional<std::string> missing_for(std::span<const std::uint32_t> spirv);

// The storage buffer afterwards, then a fragment shader's pixels.
std::vector<std::uint32_t> run_shader(const std::vector<std::uint32_t>& spirv, bool is_fragment);

}  // namespace hone::random
