// What people get to see of a finding.
#pragma once

#include <string>

#include "runtime/checker/trial.hpp"

namespace hone::checker {

// The place and the values, with pictures if that is in an image.
[[nodiscard]] script::Mismatch describe_finding(const Scene& scene, const Rig& rig, const Finding& finding);

// A script that runs the module on the finding's data, and expects what the original gave. `comment` heads it.
[[nodiscard]] std::string write_reproducer(const Scene& scene, const Finding& finding,
                                           std::span<const std::uint32_t> spirv,
                                           std::span<const runtime::SpecializationValue> constants,
                                           std::string_view comment);

}  // namespace hone::checker
