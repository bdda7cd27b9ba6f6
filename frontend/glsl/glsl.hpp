// GLSL, through glslang. Compiling and preprocessing throw std::invalid_argument for a bad setting.
#pragma once

#include <string>
#include <string_view>

#include "hone/hone.hpp"

namespace hone::frontend {

// Gives glslang's SPIR-V, neither optimized nor validated.
CompileResult compile_glsl(std::string_view text, std::string_view name, const CompileOptions& options);

PreprocessResult preprocess_glsl(std::string_view text, std::string_view name, const CompileOptions& options);

// A line for each of GlslOptions::limits: its name and its default.
std::string default_glsl_limits();

}  // namespace hone::frontend
