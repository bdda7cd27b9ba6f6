#include "tools/driver/formats.hpp"

#include <algorithm>
#include <cctype>
#include <stdexcept>

#include "base/paths.hpp"
#include "base/text.hpp"

namespace hone::tools {

namespace {

bool lists(std::string_view words, std::string_view word) {
  return std::ranges::count(base::split(words, ' '), word) != 0;
}

}  // namespace

std::string format_words(std::span<const std::uint32_t> words, std::size_t per_line, std::string_view line_break) {
  std::string text;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i != 0) text += i % per_line == 0 ? line_break : ",";
    text += "0x";
    for (int shift = 28; shift >= 0; shift -= 4) text += "0123456789abcdef"[words[i] >> shift & 0xf];
  }
  return text;
}

bool is_c_identifier(std::string_view name) {
  return !name.empty() && std::isdigit(static_cast<unsigned char>(name[0])) == 0 &&
         std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

bool is_c_keyword(std::string_view name) {
  return lists(
      "auto break case char const continue default do double else enum extern float for goto if inline int long "
      "register restrict return short signed sizeof static struct switch typedef union unsigned void volatile while "
      "_Alignas _Alignof _Atomic _Bool _Complex _Generic _Imaginary _Noreturn _Static_assert _Thread_local",
      name);
}

bool is_cpp_keyword(std::string_view name) {
  return lists(
      "alignas alignof and and_eq asm bitand bitor bool catch char8_t char16_t char32_t class co_await co_return "
      "co_yield compl concept const_cast consteval constexpr constinit decltype delete dynamic_cast explicit export "
      "false friend mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public "
      "reinterpret_cast requires static_assert static_cast template this thread_local throw true try typeid typename "
      "using virtual wchar_t xor xor_eq",
      name);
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
  const std::size_t drive_size = base::is_windows && path.find(':') == 1 ? 2 : 0;
  std::string text(path.substr(0, drive_size));
  std::size_t backslashes = 0;
  for (const char c : path.substr(drive_size)) {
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
