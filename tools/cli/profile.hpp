// --profile: a Vulkan profile, as `vulkaninfo --json` writes one.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "hone/core.hpp"

namespace hone::tools {

// What every profile in the file guarantees, for Options::device_features. Throws UsageError.
[[nodiscard]] std::vector<std::string> read_profile(const std::string& path);

// For a command that chooses the lowerings by itself: makes the profile one more list for --lower.
void lower_what_profile_lacks(Options& options);

// A warning for each thing that a compiled module needs, and the profile lacks.
[[nodiscard]] std::vector<Diagnostic> check_against_profile(std::span<const std::uint32_t> spirv,
                                                            const Options& options, const std::string& file);

}  // namespace hone::tools
