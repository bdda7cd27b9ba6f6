// glslang as a library that a program loads, where it cannot start a helper.
#pragma once

#include <string>

#include "tools/resident/budget.hpp"

namespace hone::resident {

// The type of the library's one symbol, hone_glslang.
struct Plugin {
  RunGlslang run;
  std::string (*default_limits)();
};

}  // namespace hone::resident
