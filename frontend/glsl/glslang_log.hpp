// glslang reports in text only; this turns that text into diagnostics.
#pragma once

#include <string_view>

#include "base/diagnostics.hpp"

namespace hone::frontend {

class Includer;

// Messages that name no place are given to the file `name`.
void parse_glslang_log(std::string_view log, std::string_view name, const Includer& includer,
                       base::Diagnostics& diagnostics);

}  // namespace hone::frontend
