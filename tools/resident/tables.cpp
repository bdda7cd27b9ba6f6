#include "tools/resident/tables.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace hone::resident {
namespace {

// What follows the first "#version" outside comments.
std::string_view version_argument(std::string_view text) {
  for (std::size_t at = 0; (at = text.find_first_of("/#", at)) != std::string_view::npos;) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("//")) {
      at = text.find('\n', at);
    } else if (rest.starts_with("/*")) {
      at = std::min(text.find("*/", at + 2), text.size()) + 2;
    } else if (std::string_view directive = base::trim(rest.substr(1));
               rest[0] == '#' && directive.starts_with("version")) {
      return base::trim(base::take_line(directive).substr(std::string_view("version").size()));
    } else {
      ++at;
    }
  }
  return {};
}

}  // namespace

std::string tables_needed(const frontend::GlslRequest& request, std::string_view text) {
  constexpr std::size_t digits = 3;
  const std::string_view version = request.glsl.standard.empty() ? version_argument(text) : request.glsl.standard;
  if (version.size() < digits || version.find_first_not_of("0123456789") < digits) return "450";
  return std::string(version.substr(0, digits)) + (base::trim(version.substr(digits)).starts_with("es") ? "es" : "");
}

}  // namespace hone::resident
