#include "base/stray_characters.hpp"

#include <algorithm>
#include <bit>
#include <cstdio>

namespace hone::base {
namespace {

struct Kind {
  unsigned first;
  unsigned last;
  std::string_view name;
};

constexpr Kind kinds[] = {
    {0x00a0, 0x00a0, "a no-break space"},         {0x00ad, 0x00ad, "a soft hyphen"},
    {0x00d7, 0x00d7, "a multiplication sign"},    {0x2000, 0x200a, "a typographic space"},
    {0x200b, 0x200f, "an invisible character"},   {0x2010, 0x2015, "a typographic dash"},
    {0x2018, 0x201f, "a curly quotation mark"},   {0x2028, 0x202e, "an invisible character"},
    {0x202f, 0x202f, "a narrow no-break space"},  {0x2060, 0x2069, "an invisible character"},
    {0x2212, 0x2212, "a typographic minus sign"}, {0x3000, 0x3000, "an ideographic space"},
    {0xfeff, 0xfeff, "a byte order mark"},        {0xff01, 0xff5e, "a full-width character"},
};

bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

// A byte that starts no UTF-8 sequence is read as Latin-1.
unsigned first_code_point(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const std::size_t length = std::countl_one(lead);
  if (length < 2 || length > 4 || length > text.size()) return lead;
  unsigned code = lead & 0x7fU >> length;
  for (const char c : text.substr(1, length - 1)) {
    if ((c & 0xc0) != 0x80) return lead;
    code = code << 6 | (c & 0x3f);
  }
  return code;
}

}  // namespace

std::optional<std::string> describe_stray_character(std::string_view text) {
  if (text.empty() || is_ascii(text[0])) return std::nullopt;
  const unsigned code = first_code_point(text);
  const Kind* kind = std::ranges::find_if(kinds, [&](const Kind& k) { return k.first <= code && code <= k.last; });
  char number[sizeof " (U+FFFFFFFF)"];
  std::snprintf(number, sizeof number, " (U+%04X)", code);
  return std::string(kind != std::end(kinds) ? kind->name : "a character outside ASCII") + number;
}

std::string mention_stray_character(std::string_view text) {
  const auto description = describe_stray_character({std::ranges::find_if_not(text, is_ascii), text.end()});
  return description ? "; it holds " + *description : "";
}

}  // namespace hone::base
