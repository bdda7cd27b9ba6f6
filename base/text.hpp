// Turning bytes into text, and taking text apart.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hone::base {

// UTF-8 with "\n" line ends and no byte order mark. Throws std::invalid_argument where the bytes are not text.
std::string decode_text(std::string_view bytes);

// Removes the first line from `text` and returns it without its line end.
std::string_view take_line(std::string_view& text);

// Counts from 1. Empty where there is no such line.
std::string_view line_at(std::string_view text, std::uint32_t line);

std::string_view trim(std::string_view text);

// Leaves out empty items.
std::vector<std::string> split(std::string_view list, char separator);
std::string join(std::span<const std::string_view> items, std::string_view separator);
std::string join(std::span<const std::string> items, std::string_view separator);

// For ASCII letters alone, whatever the locale.
std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);

// In lower case, without its dot.
std::string file_extension(std::string_view path);

}  // namespace hone::base
