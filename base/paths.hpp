// Paths as text, which is UTF-8 on Windows too.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace hone::base {

inline constexpr bool is_windows = std::filesystem::path::preferred_separator == '\\';
inline constexpr std::string_view path_separators = is_windows ? "/\\" : "/";

// std::filesystem may convert by the code page of the program. Hone's own programs choose UTF-8, but a library cannot.
std::filesystem::path to_path(std::string_view text);
std::string from_path(const std::filesystem::path& path);

// As operator/, but with a slash on every platform, since the name of an include can end up in the output.
std::string join_paths(std::string_view folder, std::string_view name);

// Such as /dev/null, NUL or a terminal: it holds nothing to lose.
bool is_device(const std::string& path);

// For a canonical path. Equal for the spellings that the file system takes for one, as in another letter case.
std::string comparable_path(const std::filesystem::path& path);

}  // namespace hone::base
