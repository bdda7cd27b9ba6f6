#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace hone::tools {

// The module's interface as the JSON that docs/cli.md describes. Takes words in the host's order.
std::string reflect(std::span<const std::uint32_t> spirv);

}  // namespace hone::tools
