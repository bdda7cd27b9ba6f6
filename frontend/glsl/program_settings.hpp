// A ProgramRequest in glslang's terms. A flag that the glslang in use lacks is a std::invalid_argument.
#pragma once

#include "frontend/glsl/shader.hpp"

namespace hone::frontend {

EShMessages program_messages(const GlslRequest& request);

// Debug information lists the settings in the order in which they are made, so that is glslang's own.
void configure_unit(Shader& shader, Stage stage, const GlslRequest& request);

}  // namespace hone::frontend
