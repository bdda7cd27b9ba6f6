#include "frontend/glsl/stray_note.hpp"

#include <algorithm>

#include "base/stray_characters.hpp"
#include "base/text.hpp"

namespace hone::frontend {
namespace {

// The offset of the last character of the comment or string that starts at `at`; or else `at`.
std::size_t skip_free_text(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at);
  std::size_t last = at;
  if (rest.starts_with("//") || rest.starts_with("#error")) last = text.find('\n', at);
  if (rest.starts_with("/*")) last = std::min(text.find("*/", at + 2), text.size()) + 1;
  if (rest.starts_with('"')) last = text.find_first_of("\"\n", at + 1);
  return std::min(last, text.size());
}

}  // namespace

std::optional<Diagnostic> note_stray_character(std::span<const SourceFile* const> files) {
  for (const SourceFile* file : files) {
    const std::string_view text = file->text;
    for (std::size_t at = 0; at < text.size(); at = skip_free_text(text, at) + 1) {
      const std::optional<std::string> description = base::describe_stray_character(text.substr(at));
      if (!description) continue;
      const std::string_view before = text.substr(0, at);
      const auto line = static_cast<std::uint32_t>(1 + std::ranges::count(before, '\n'));
      const auto column = static_cast<std::uint32_t>(at - before.rfind('\n'));  // npos serves for the first line
      return Diagnostic{Severity::note,
                        "this is " + *description + ", which GLSL takes only in comments; retype it",
                        {file->name, line, column},
                        std::string(base::line_at(text, line))};
    }
  }
  return std::nullopt;
}

}  // namespace hone::frontend
