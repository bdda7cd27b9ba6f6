// glslang reports in text only; this turns that text into diagnostics.
#pragma once

#include <string_view>

#include "frontend/source/diagnostics.hpp"

namespace hone::source {

class Includer;

// Messages that name no place are given to the file `name`.
void parse_glslang_log(std::string_view log, std::string_view name, const Includer& includer, Diagnostics& diagnostics);

}  // namespace hone::source
