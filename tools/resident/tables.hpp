// glslang builds its tables of built-ins once for each GLSL version, and a resident helper keeps those of one.
#pragma once

#include <string>
#include <string_view>

#include "frontend/glsl/request.hpp"

namespace hone::resident {

// The version as -std= spells it: "450" or "310es". A wrong guess only costs time.
std::string tables_needed(const frontend::GlslRequest& request, std::string_view text);

}  // namespace hone::resident
