// From glslang's modules to the files and listings that a command asks for.
#pragma once

#include "tools/glslang/flags.hpp"

namespace hone::tools::glslang {

// glslang's exit statuses.
inline constexpr int exit_bad_usage = 1;
inline constexpr int exit_not_compiled = 2;
inline constexpr int exit_not_linked = 3;

// As glslang words its own: "ERROR: file:line: text".
std::string format_message(const Diagnostic& diagnostic);

// Optimizes the modules, and writes all of the files or none. Returns the exit status.
int write_results(const Command& command, frontend::GlslOutput built);

}  // namespace hone::tools::glslang
