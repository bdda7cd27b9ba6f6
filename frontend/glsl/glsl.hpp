// GLSL, through glslang.
#pragma once

#include <string>
#include <string_view>

#include "frontend/glsl/request.hpp"

namespace hone::frontend {

GlslOutput run_glslang(const GlslRequest& request, Sources& sources);

// Gives glslang's SPIR-V, neither optimized nor validated.
CompileResult compile_glsl(std::string_view text, std::string_view name, const CompileOptions& options);

}  // namespace hone::frontend
