// Source files: reading them, and turning their bytes into text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace hone::base {

inline constexpr std::size_t max_file_size = std::size_t{256} << 20;

// Reads a file, pipe or device to its end. Throws std::system_error, also past max_file_size.
std::string read_file(const std::string& path);
std::string read_standard_input();

// UTF-8 with "\n" line ends and no byte order mark. Throws std::invalid_argument where the bytes are not text.
std::string decode_text(std::string_view bytes);

// Removes the first line from `text` and returns it without its line end.
std::string_view take_line(std::string_view& text);

// Counts from 1. Empty where there is no such line.
std::string_view line_at(std::string_view text, std::uint32_t line);

std::string_view trim(std::string_view text);

// In lower case, without its dot.
std::string file_extension(std::string_view path);

}  // namespace hone::base
