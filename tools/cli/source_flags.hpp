// Flags for GLSL input and the target, which `hone compile` spells as glslc does.
#pragma once

#include <string_view>

#include "hone/hone.hpp"
#include "tools/cli/arguments.hpp"

namespace hone::tools {

// Consumes the next argument, with its values, if it is such a flag.
bool parse_source_flag(Arguments& arguments, CompileOptions& options);

// N of a name that is `prefix` and one digit, up to `newest`.
std::optional<std::uint32_t> minor_version(std::string_view name, std::string_view prefix, std::uint32_t newest);

// "vulkan", "vulkan1.N" or "vulkan1.1spv1.4".
void parse_target_environment(std::string_view name, CompileOptions& options);

}  // namespace hone::tools
