#include "tools/resident/plugin.hpp"

#include "frontend/glsl/glsl.hpp"

extern "C" [[gnu::visibility("default")]] const hone::resident::Plugin hone_glslang{
    hone::frontend::run_glslang, hone::frontend::default_glsl_limits};
