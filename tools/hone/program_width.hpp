// A 32-bit program cannot load the 64-bit layer, and the loader says nothing of that.
#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace hone::tools {

// Looks at the command's own file, and at its arguments for one such as `wine game.exe`.
void warn_of_missing_32_bit_layer(std::span<const std::string> command, const std::filesystem::path& manifests);

}  // namespace hone::tools
