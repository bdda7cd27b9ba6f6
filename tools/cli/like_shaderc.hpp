// What glslc and libshaderc have in common.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "hone/core.hpp"

namespace hone::tools {

struct Limit {
  std::string_view name;
  int value = 0;
};

// Their defaults, several of which are not glslang's. In the order of shaderc_limit.
std::span<const Limit> shaderc_limits();

// A line for each, as GlslOptions::limits takes them.
std::string format_limits(std::span<const Limit> limits);

// Fails a result whose ids pass the bound. `name` is its file.
void enforce_id_bound(Result& result, std::uint32_t max_bound, std::string_view name);

}  // namespace hone::tools
