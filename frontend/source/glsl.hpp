// GLSL, through glslang. Both functions throw std::invalid_argument for a bad setting.
#pragma once

#include <string_view>

#include "hone/hone.hpp"

namespace hone::source {

// Gives glslang's SPIR-V, neither optimized nor validated.
CompileResult compile_glsl(std::string_view text, std::string_view name, const CompileOptions& options);

PreprocessResult preprocess_glsl(std::string_view text, std::string_view name, const CompileOptions& options);

}  // namespace hone::source
