// Mends the NonSemantic.Shader.DebugInfo that glslang writes.
#pragma once

#include <span>

#include "frontend/glsl/sources.hpp"
#include "spirv/binary.hpp"

namespace hone::frontend {

// A module with nothing to mend comes back as it is. `files` are those that were compiled.
spirv::Words repair_debug_info(const spirv::Words& spirv, std::span<const SourceFile* const> files);

}  // namespace hone::frontend
