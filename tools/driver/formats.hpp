// Outputs for other tools to read: C source and make rules.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace hone::tools {

// "0x07230203,0x00010000,...", with no final newline.
std::string format_words(std::span<const std::uint32_t> words, std::size_t per_line = 4,
                         std::string_view line_break = ",\n");

bool is_c_identifier(std::string_view name);
bool is_c_keyword(std::string_view name);
// Of those that C lacks.
bool is_cpp_keyword(std::string_view name);
std::string format_c_array(std::string_view name, std::span<const std::uint32_t> words);

// A path as make and ninja read it in a rule. Throws std::invalid_argument for one that they cannot.
std::string escape_for_make(std::string_view path);

// `target` is taken as it is; the prerequisites are escaped.
std::string format_make_rule(std::string_view target, std::span<const std::string> prerequisites);

}  // namespace hone::tools
