// glslang answers a pasted no-break space with "unexpected token", and the line looks right.
#pragma once

#include <optional>
#include <span>

#include "frontend/glsl/sources.hpp"

namespace hone::frontend {

// For files that failed to compile: a note on their first character beyond ASCII, outside comments and strings.
std::optional<Diagnostic> note_stray_character(std::span<const SourceFile* const> files);

}  // namespace hone::frontend
