// The user's stand-ins for shaders: HASH.spv in the replacement folder, or else a dump's HASH.in.spv that was edited.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "runtime/layer/hash.hpp"
#include "runtime/layer/log.hpp"
#include "spirv/binary.hpp"

namespace hone::layer {

// Changes whenever a replacement does.
[[nodiscard]] Hash hash_of_replacements(const std::filesystem::path& folder);

// Empty where there is none. A file that is of no use is logged.
[[nodiscard]] spirv::Words read_replacement(const std::filesystem::path& folder, const std::string& hash,
                                            const Log& log);

}  // namespace hone::layer
