// Carries out a ProgramRequest.
#pragma once

#include "frontend/glsl/request.hpp"

namespace hone::frontend {

// The diagnostics are only those that Hone adds to glslang's logs. Throws std::invalid_argument.
GlslOutput build_program(const GlslRequest& request, Sources& sources);

}  // namespace hone::frontend
