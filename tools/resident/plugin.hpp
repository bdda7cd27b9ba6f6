// glslang as a library that a program loads, where it cannot start a helper or needs none.
#pragma once

#include <string>

#include "tools/resident/budget.hpp"

namespace hone::resident {

// The type of the library's one symbol, hone_glsl.
struct Plugin {
  RunGlslang run;
  std::string (*default_limits)();
  std::string (*versions)();
  std::string (*readable_form)(const spirv::Words&);
};

// Loads it on first use. Throws std::runtime_error.
const Plugin& plugin();

}  // namespace hone::resident
