#include "runtime/script/parse/scanner.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <stdexcept>

namespace hone::script {
namespace {

constexpr std::size_t longest_word = 4096;

struct Enumerant {
  std::string_view name;
  std::uint32_t value;
};

#include "runtime/enumerants.inc"

// Words of the script formats that are not Vulkan's.
constexpr std::pair<std::string_view, std::string_view> respellings[] = {
    {"SUBSTRACT", "SUBTRACT"},
    {"REVERSE_SUBSTRACT", "REVERSE_SUBTRACT"},
    {"INVERT_ORG", "INVERT_OVG"},
    {"MIRRORED_CLAMP_TO_EDGE", "MIRROR_CLAMP_TO_EDGE"},
    {"NO_DUPLICATE_ANY_HIT", "NO_DUPLICATE_ANY_HIT_INVOCATION"},
    {"GL_POINTS", "POINT_LIST"},
    {"GL_LINES", "LINE_LIST"},
    {"GL_LINES_ADJACENCY", "LINE_LIST_WITH_ADJACENCY"},
    {"GL_LINE_STRIP", "LINE_STRIP"},
    {"GL_LINE_STRIP_ADJACENCY", "LINE_STRIP_WITH_ADJACENCY"},
    {"GL_TRIANGLES", "TRIANGLE_LIST"},
    {"GL_TRIANGLES_ADJACENCY", "TRIANGLE_LIST_WITH_ADJACENCY"},
    {"GL_TRIANGLE_STRIP", "TRIANGLE_STRIP"},
    {"GL_TRIANGLE_STRIP_ADJACENCY", "TRIANGLE_STRIP_WITH_ADJACENCY"},
    {"GL_TRIANGLE_FAN", "TRIANGLE_FAN"},
    {"GL_PATCHES", "PATCH_LIST"},
};

// Scripts write both color_dodge and colordodge, so underscores do not count.
std::string comparable(std::string_view name) {
  std::string letters;
  for (const unsigned char character : name) {
    if (character != '_') letters += static_cast<char>(std::toupper(character));
  }
  return letters;
}

}  // namespace

void fail(const std::string& cause) { throw std::invalid_argument(cause); }

std::string quote(std::string_view word) {
  constexpr std::size_t longest = 80;
  std::string shown(word.substr(0, longest));
  std::ranges::replace_if(shown, [](unsigned char character) { return !std::isprint(character); }, '?');
  return "'" + shown + (word.size() > longest ? "...'" : "'");
}

std::optional<std::uint32_t> find_enumerant(std::string_view prefix, std::string_view word) {
  std::string wanted = comparable(word.starts_with(prefix) ? word.substr(prefix.size()) : word);
  for (const auto& [theirs, vulkans] : respellings) {
    if (wanted == comparable(theirs)) wanted = comparable(vulkans);
  }
  for (const Enumerant& enumerant : enumerants) {
    if (!enumerant.name.starts_with(prefix)) continue;
    const std::string name = comparable(enumerant.name.substr(prefix.size()));
    for (const char* suffix : {"", "BIT", "EXT", "BITKHR", "BITEXT"}) {
      if (name == wanted + suffix) return enumerant.value;
    }
  }
  return std::nullopt;
}

bool Scanner::is_space(char character) const {
  return character == ' ' || character == '\t' || character == '\r' || separators_.find(character) != separators_.npos;
}

std::string_view Scanner::peek() {
  for (;;) {
    while (!rest_.empty() && is_space(rest_.front())) rest_.remove_prefix(1);
    if (!rest_.starts_with("\\\n") && !rest_.starts_with("\\\r\n")) break;
    skip_line();
  }
  // A word is looked at many times before take() refuses its length.
  std::string_view word = rest_.substr(0, longest_word + 2);
  const auto end = std::ranges::find_if(word, [&](char c) { return c == '\n' || c == '#' || is_space(c); });
  word = word.substr(0, end - word.begin());
  if (word.size() > 1 && word.ends_with('\\')) word.remove_suffix(1);
  return word;
}

std::string_view Scanner::take(std::string_view what) {
  const std::string_view word = peek();
  if (word.empty()) unexpected(what);
  if (word.size() > longest_word) fail(quote(word) + " is past the limit of 4096 bytes");
  rest_.remove_prefix(word.size());
  return word;
}

bool Scanner::accept(std::string_view word) {
  if (peek() != word) return false;
  rest_.remove_prefix(word.size());
  return true;
}

void Scanner::expect(std::string_view word) {
  if (!accept(word)) unexpected(word);
}

void Scanner::unexpected(std::string_view what) {
  fail("expected " + std::string(what) + ", found " + (at_line_end() ? "the end of the line" : quote(peek())));
}

void Scanner::end_line() {
  if (!at_line_end()) unexpected("the end of the line");
}

void Scanner::skip_line() {
  const std::size_t newline = rest_.find('\n');
  rest_.remove_prefix(newline == rest_.npos ? rest_.size() : newline + 1);
  if (!rest_.empty()) ++line_;
}

bool Scanner::find_word() {
  while (at_line_end() && !rest_.empty()) skip_line();
  return !rest_.empty();
}

bool Scanner::block_continues() {
  if (!find_word()) fail("the script ends where END is expected");
  return !accept("END");
}

std::string_view Scanner::take_lines(const std::function<bool(std::string_view)>& is_last) {
  end_line();
  skip_line();
  const std::string_view start = rest_;
  while (!rest_.empty() && !is_last(rest_.substr(0, rest_.find('\n')))) skip_line();
  return start.substr(0, start.size() - rest_.size());
}

Scanner Scanner::split_off_lines(const std::function<bool(std::string_view)>& is_last) {
  Scanner lines = *this;
  take_lines(is_last);
  lines.rest_.remove_suffix(rest_.size());
  return lines;
}

bool Scanner::at_number() { return parse_number(peek()).has_value(); }

Number Scanner::number() {
  const std::optional<Number> value = parse_number(peek());
  if (!value) unexpected("a number");
  take({});
  return *value;
}

std::uint32_t Scanner::integer(std::uint32_t largest) {
  const std::optional<Number> value = parse_number(peek());
  if (!value || !(*value >= 0 && *value <= largest) || *value != std::trunc(value->nearest)) {
    unexpected("an integer from 0 to " + std::to_string(largest));
  }
  take({});
  return static_cast<std::uint32_t>(value->nearest);
}

std::vector<Tolerance> Scanner::tolerances() {
  std::vector<Tolerance> result;
  while (result.size() < 4) {
    const std::string_view word = peek();
    const bool has_sign = word.ends_with('%');
    const std::optional<Number> amount = parse_number(word.substr(0, word.size() - has_sign));
    if (!amount || !(*amount >= 0)) break;
    take({});
    result.push_back({static_cast<double>(*amount), has_sign || accept("%")});
  }
  if (result.empty()) unexpected("a tolerance");
  return result;
}

std::vector<std::uint64_t> Scanner::values(const Layout& layout) {
  std::vector<std::uint64_t> result;
  do {
    result.push_back(encode(layout.field_at(result.size()), number()));
  } while (!at_line_end());
  return result;
}

std::uint32_t Scanner::take_enumerant(std::string_view prefix) {
  const std::optional<std::uint32_t> value = find_enumerant(prefix, peek());
  if (!value) unexpected("one of " + std::string(prefix) + "*");
  take({});
  return *value;
}

}  // namespace hone::script
