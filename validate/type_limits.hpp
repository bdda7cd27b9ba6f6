// SPIRV-Tools walks each type as a tree, and names it after all that it nests. A few hundred bytes of types can thus
// keep it busy for years, and a few hundred kilobytes can fill the memory.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace hone::validation {

// Says which limit the module's types pass, if any. Takes any words, in the host's order.
std::optional<std::string> exceeded_type_limit(std::span<const std::uint32_t> spirv);

}  // namespace hone::validation
