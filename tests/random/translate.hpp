// Takes a random program to SPIR-V, with no part of the optimizer.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hone::random {

// The words after a label in one of the program's comments. The labels are:
//   Version       of SPIR-V: 1.3, or by default 1.5
//   Debug         -g or -gVS
//   Entry points  main, and a function that it calls first. That call goes, and the function is an entry point too
//   Constants     ID=VALUE, for the pipeline to set
//   Needs         flags without which Hone may change its result
std::vector<std::string> noted(const std::string& program, std::string_view label);

// GLSL or assembly. Throws on an error in the text.
std::vector<std::uint32_t> translate(const std::string& program);

// The validator's objection.
std::optional<std::string> find_invalid(std::span<const std::uint32_t> spirv);

// SPIR-V's ExecutionModel, which all entry points of a program share.
std::uint32_t stage_of(std::span<const std::uint32_t> spirv);

}  // namespace hone::random
