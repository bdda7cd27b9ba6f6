// What glslang prints beside compiling.
#pragma once

#include <string>

#include "spirv/binary.hpp"

namespace hone::frontend {

// A line for each of GlslOptions::limits: its name and its default.
std::string default_glsl_limits();

// glslang --version, whose first line build systems take apart.
std::string glslang_versions();

// glslang -H. The module must be glslang's or valid, as anything else ends the process.
std::string readable_form(const spirv::Words& spirv);

}  // namespace hone::frontend
