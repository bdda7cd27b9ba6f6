// Reads AmberScript and VkScript. Any bytes give a Script, a ScriptError or an Unsupported.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "runtime/script/script.hpp"

namespace hone::script {

inline constexpr std::size_t max_script_bytes = 64 << 20;
inline constexpr std::size_t max_buffer_bytes = 256 << 20;
inline constexpr std::size_t max_total_bytes = 1 << 30;
// The bytes of the files and virtual files that a script names, each time it does, of their PNG pixels, and of the
// shaders copied for clamping.
inline constexpr std::size_t max_loaded_bytes = 256 << 20;
inline constexpr std::size_t max_commands = 1 << 18;
// Of each kind in a script: shaders, buffers, pipelines, a pipeline's bindings, and so on.
inline constexpr std::size_t max_declarations = 1024;
inline constexpr std::size_t max_grid_cells = 1 << 20;

// Gives the contents of a file that a script names, or throws std::invalid_argument.
using FileReader = std::function<std::string(const std::string& name)>;

// The format is told by the content.
[[nodiscard]] Script parse(std::string_view text, const FileReader& read_file);

// Files that the script names are relative to its folder.
[[nodiscard]] Script parse_file(const std::string& path);

}  // namespace hone::script
