// How shader stages are named in flags, pragmas and file names.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "hone/hone.hpp"

namespace hone::spirv {

// Takes long names ("fragment") and short ones ("frag").
std::optional<Stage> stage_from_name(std::string_view name);

// "a.frag" and "a.frag.glsl", in either case.
std::optional<Stage> stage_from_file_name(std::string_view path);

// The short names, separated by commas.
std::string stage_name_list();

}  // namespace hone::spirv
