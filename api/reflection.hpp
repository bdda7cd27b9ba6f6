// What a module asks of the program that uses it.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace hone::api {

// The module's interface as the JSON that docs/cli.md describes. Takes any words, in the host's order.
// Throws std::invalid_argument.
std::string reflect(std::span<const std::uint32_t> spirv);

}  // namespace hone::api
