// Hone's own options, which `hone compile` shares with everything that stands in for another compiler.
#pragma once

#include <string>

#include "hone/hone.hpp"
#include "tools/cli/arguments.hpp"

namespace hone::tools {

// Consumes the next argument, with its value, if it is such an option. A stand-in tries its original's flags first.
bool parse_hone_flag(Arguments& arguments, CompileOptions& options);

// Applies HONE_OPTIONS, for builds that cannot be edited. It comes after the command line, so it has the last word.
// Throws UsageError.
void apply_environment_options(CompileOptions& options);

// Whether the options ask for more than glslang's module as it is.
bool changes_module(const Options& options);

// What the originals' optimizer removes of the interface: the unused part, but for outputs.
void strip_interface_as_spirv_opt(Options& options);

// The end of a stand-in's --help.
std::string hone_flags_help();

}  // namespace hone::tools
