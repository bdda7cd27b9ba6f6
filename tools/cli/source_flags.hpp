// Flags for GLSL input and the target, which `hone compile` spells as glslc does.
#pragma once

#include <string_view>

#include "hone/hone.hpp"
#include "tools/cli/arguments.hpp"

namespace hone::tools {

// Consumes the next argument, with its values, if it is such a flag.
bool parse_source_flag(Arguments& arguments, CompileOptions& options);

// "vulkan", "vulkan1.N" or "vulkan1.1spv1.4".
void parse_target_environment(std::string_view name, CompileOptions& options);

}  // namespace hone::tools
