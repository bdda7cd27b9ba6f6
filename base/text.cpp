#include "base/text.hpp"

#include <algorithm>
#include <filesystem>
#include <stdexcept>
#include <system_error>

#include "base/paths.hpp"

namespace hone::base {
namespace {

std::string from_utf16(std::string_view bytes, bool big_endian) {
  if (bytes.size() % 2 != 0) throw std::invalid_argument("the file's UTF-16 text is cut short");
  std::u16string units(bytes.size() / 2, u'\0');
  for (std::size_t i = 0; i < units.size(); ++i) {
    const auto first = static_cast<unsigned char>(bytes[2 * i]);
    const auto second = static_cast<unsigned char>(bytes[2 * i + 1]);
    units[i] = big_endian ? first << 8 | second : second << 8 | first;
  }
  try {
    // The standard library's one UTF-16 to UTF-8 conversion that is not deprecated.
    const std::u8string text = std::filesystem::path(units).u8string();
    return {text.begin(), text.end()};
  } catch (const std::system_error&) {
    throw std::invalid_argument("the file is not valid UTF-16; save it as UTF-8");
  }
}

void normalize_line_ends(std::string& text) {
  std::size_t size = text.find('\r');
  if (size == std::string::npos) return;
  for (std::size_t i = size; i < text.size(); ++i) {
    if (text[i] == '\r' && text[i + 1] == '\n') continue;
    text[size++] = text[i] == '\r' ? '\n' : text[i];
  }
  text.resize(size);
}

}  // namespace

std::string decode_text(std::string_view bytes) {
  std::string text;
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    text = from_utf16(bytes.substr(2), bytes[0] == '\xfe');
  } else {
    text = bytes.substr(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0);
  }
  // Text embedded in a C program often comes with its terminator.
  if (text.ends_with('\0')) text.pop_back();
  if (text.find('\0') != std::string::npos) {
    throw std::invalid_argument(
        "the file is neither SPIR-V nor text: it has no SPIR-V magic number, and holds zero bytes "
        "(save text as UTF-8, or as UTF-16 with a byte order mark)");
  }
  normalize_line_ends(text);
  return text;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line;
}

std::string_view line_at(std::string_view text, std::uint32_t line) {
  if (line == 0) return {};
  while (--line > 0 && !text.empty()) take_line(text);
  return take_line(text);
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view space = " \t\r\n\f\v";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(space)));
  return text.substr(0, text.find_last_not_of(space) + 1);
}

std::vector<std::string> split(std::string_view list, char separator) {
  std::vector<std::string> items;
  while (!list.empty()) {
    const std::string_view item = list.substr(0, list.find(separator));
    if (!item.empty()) items.emplace_back(item);
    list.remove_prefix(std::min(list.size(), item.size() + 1));
  }
  return items;
}

std::string join(std::span<const std::string_view> items, std::string_view separator) {
  std::string text;
  for (const std::string_view item : items) text.append(text.empty() ? "" : separator).append(item);
  return text;
}

std::string join(std::span<const std::string> items, std::string_view separator) {
  return join(std::vector<std::string_view>(items.begin(), items.end()), separator);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string upper_case(std::string_view text) {
  std::string upper(text);
  for (char& c : upper) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return upper;
}

std::string file_extension(std::string_view path) {
  const std::size_t dot = path.find_last_of(std::string(path_separators) + '.');
  if (dot == std::string_view::npos || path[dot] != '.') return {};
  return lower_case(path.substr(dot + 1));
}

}  // namespace hone::base
