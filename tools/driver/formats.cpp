#include "tools/driver/formats.hpp"

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <stdexcept>

namespace hone::tools {

std::string format_words(std::span<const std::uint32_t> words) {
  std::string text;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i != 0) text += i % 4 == 0 ? ",\n" : ",";
    char number[sizeof "0x00000000"];
    std::snprintf(number, sizeof number, "0x%08x", words[i]);
    text += number;
  }
  return text;
}

bool is_c_identifier(std::string_view name) {
  return !name.empty() && std::isdigit(static_cast<unsigned char>(name[0])) == 0 &&
         std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

std::string format_c_array(std::string_view name, std::span<const std::uint32_t> words) {
  return "#pragma once\n#include <stdint.h>\n\nstatic const uint32_t " + std::string(name) + "[] = {\n" +
         format_words(words) + "\n};\n";
}

std::string escape_for_make(std::string_view path) {
  // make and ninja share no escape for these, and make would run what follows a semicolon.
  if (path.find_first_of("\n\r;|") != std::string_view::npos || path.ends_with('\\')) {
    throw std::invalid_argument("a dependency file cannot name '" + std::string(path) +
                                "': it holds a line break, ';' or '|', or ends in a backslash");
  }
  std::string text;
  std::size_t backslashes = 0;
  for (const char c : path) {
    // Backslashes are literal, except before a character that they would escape.
    if (c == ' ' || c == '\t' || c == '#' || c == ':') text.append(backslashes + 1, '\\');
    if (c == '$') text += '$';
    text += c;
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return text;
}

std::string format_make_rule(std::string_view target, std::span<const std::string> prerequisites) {
  std::string text = std::string(target) + ":";
  for (const std::string& path : prerequisites) text.append(" ").append(escape_for_make(path));
  return text + "\n";
}

}  // namespace hone::tools
