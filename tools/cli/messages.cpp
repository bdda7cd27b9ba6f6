#include "tools/cli/messages.hpp"

#include <algorithm>
#include <string_view>

#include "base/files.hpp"
#include "tools/cli/terminal.hpp"

namespace hone::tools {
namespace {

constexpr std::string_view bold = "1";
constexpr std::string_view red = "1;31";
constexpr std::string_view green = "1;32";
constexpr std::string_view magenta = "1;35";
constexpr std::string_view cyan = "1;36";
constexpr std::size_t max_excerpt_bytes = 240;
constexpr std::size_t max_chain_shown = 16;

std::string paint(std::string_view text, std::string_view colour, const MessageStyle& style) {
  if (!style.colour) return std::string(text);
  return std::string("\x1b[").append(colour).append("m").append(text).append("\x1b[0m");
}

std::string format_place(const Location& location, bool with_column) {
  std::string place = printable(location.file);
  if (location.line == 0) return place;
  place += ":" + std::to_string(location.line);
  if (with_column && location.column != 0) place += ":" + std::to_string(location.column);
  return place;
}

std::string format_excerpt(const Diagnostic& diagnostic, const MessageStyle& style) {
  const std::string_view whole = diagnostic.source_line;
  const std::size_t column = diagnostic.location.column;
  const std::size_t caret = std::min(whole.size(), column == 0 ? 0 : column - 1);
  const std::size_t start = caret < max_excerpt_bytes ? 0 : caret - max_excerpt_bytes / 2;

  std::string number = std::to_string(diagnostic.location.line);
  number.insert(0, std::max<std::size_t>(number.size(), 5) - number.size(), ' ');
  std::string text = number + " | " + printable(whole.substr(start, max_excerpt_bytes)) + "\n";
  if (column == 0) return text;
  text.append(number.size(), ' ').append(" | ");
  for (const char c : whole.substr(start, caret - start)) {
    const bool continues_character = (c & 0xc0) == 0x80;
    if (!continues_character) text += c == '\t' ? '\t' : ' ';
  }
  return text + paint("^", green, style) + "\n";
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(
      result, [](unsigned char c) { return (c < ' ' && c != '\t' && c != '\n') || c == 0x7f; }, '?');
  return result;
}

Diagnostic read_only_note(const std::string& path) {
  return {Severity::note, "this file was read-only, and has been replaced", {path}};
}

void write_report(const std::string& path, std::string_view bytes) {
  const base::Output output{path, bytes};
  if (!base::write_outputs({&output, 1}).empty()) print_error(format_diagnostic(read_only_note(path)));
}

std::string format_diagnostic(const Diagnostic& diagnostic, const MessageStyle& style) {
  std::string text = paint(format_place(diagnostic.location, !style.like_glslc) + ":", bold, style) + " ";
  switch (diagnostic.severity) {
    case Severity::error: text += paint("error:", red, style); break;
    case Severity::warning: text += paint("warning:", magenta, style); break;
    case Severity::note: text += paint("note:", cyan, style); break;
  }
  text += " " + printable(diagnostic.message) + "\n";
  if (!diagnostic.source_line.empty()) text += format_excerpt(diagnostic, style);
  const std::vector<Location>& chain = diagnostic.included_from;
  for (std::size_t i = 0; i < chain.size(); ++i) {
    const bool is_shown = i < max_chain_shown || i + 1 == chain.size();
    if (is_shown) text += "  included from " + format_place(chain[i], false) + "\n";
    if (!is_shown && i == max_chain_shown) text += "  ...\n";
  }
  return text;
}

}  // namespace hone::tools
