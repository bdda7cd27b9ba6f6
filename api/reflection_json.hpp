// A module's Reflection as the JSON that docs/cli.md describes.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace hone::api {

// Takes any words. Throws std::invalid_argument.
std::string reflection_json(std::span<const std::uint32_t> spirv);

}  // namespace hone::api
