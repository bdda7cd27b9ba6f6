// glslang builds its tables of built-ins once for each GLSL version and set of rules, and a resident helper keeps one.
#pragma once

#include <string>
#include <string_view>

#include "frontend/glsl/request.hpp"
#include "tools/resident/budget.hpp"

namespace hone::resident {

// Their name, such as "450", "310es" or "450-relaxed". A wrong guess only costs time.
std::string tables_needed(const frontend::GlslRequest& request, std::string_view text);

// Has `run` compile an empty shader that needs the tables of that name.
void build_tables(std::string_view name, RunGlslang run);

}  // namespace hone::resident
