// glslang's flags that place resources: shifts, sets and implicit blocks.
#pragma once

#include <string_view>

#include "frontend/glsl/program.hpp"
#include "tools/cli/arguments.hpp"

namespace hone::tools::glslang {

// Consumes the next argument if it is one of `spellings`, which spaces separate. Long flags match in any case.
bool take_flag(Arguments& arguments, std::string_view spellings);

// Throws UsageError for a name that is no stage's.
Stage parse_stage(const std::string& name);

// Consumes the next argument, with its values, if it is such a flag.
bool parse_resource_flag(Arguments& arguments, frontend::ProgramRequest& program);

}  // namespace hone::tools::glslang
