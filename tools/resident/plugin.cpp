#include "tools/resident/plugin.hpp"

#include "base/export.hpp"
#include "frontend/glsl/glsl.hpp"
#include "frontend/glsl/glslang_texts.hpp"

HONE_EXPORT const hone::resident::Plugin hone_glsl{hone::frontend::run_glslang, hone::frontend::default_glsl_limits,
                                                   hone::frontend::glslang_versions, hone::frontend::readable_form};
