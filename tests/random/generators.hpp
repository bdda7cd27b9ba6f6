// Writers of shaders that have one defined result, with the resources of interface.hpp.
#pragma once

#include <string>

#include "tests/random/choices.hpp"
#include "tests/random/glsl_flavor.hpp"

namespace hone::random {

std::string generate_glsl(Chooser& choose, const Flavor& flavor);
// A compute shader, as assembly, in forms that glslang never writes.
std::string generate_spirv(Chooser& choose);

}  // namespace hone::random
