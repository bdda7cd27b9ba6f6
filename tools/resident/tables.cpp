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

constexpr std::size_t digits = 3;
constexpr std::string_view relaxed_suffix = "-relaxed";
constexpr std::string_view no_vulkan_suffix = "-plain";

std::string version_needed(const frontend::GlslRequest& request, std::string_view text) {
  const std::string_view version = request.glsl.standard.empty() ? version_argument(text) : request.glsl.standard;
  if (version.size() < digits || version.find_first_not_of("0123456789") < digits) return "450";
  const int forced = request.program ? request.program->glsl_version : 0;
  return (forced != 0 ? std::to_string(forced) : std::string(version.substr(0, digits))) +
         (base::trim(version.substr(digits)).starts_with("es") ? "es" : "");
}

class OneFile final : public frontend::Sources {
 public:
  explicit OneFile(std::string text) : file_{"empty", "empty", std::move(text)} {}
  [[nodiscard]] const frontend::SourceFile& main() const override { return file_; }
  const frontend::SourceFile* find(const IncludeRequest&) override { return &file_; }

 private:
  frontend::SourceFile file_;
};

}  // namespace

std::string tables_needed(const frontend::GlslRequest& request, std::string_view text) {
  const bool is_for_vulkan = !request.program || request.vulkan_minor;
  return version_needed(request, text)
      .append(!is_for_vulkan          ? no_vulkan_suffix
              : request.relaxed_rules ? relaxed_suffix
                                      : "");
}

void build_tables(std::string_view name, RunGlslang run) {
  const std::string_view profile = name.substr(digits).starts_with("es") ? " es" : "";
  OneFile sources("#version " + std::string(name.substr(0, digits)).append(profile) + "\nvoid main() {}\n");
  frontend::GlslRequest request;
  if (!name.ends_with(no_vulkan_suffix)) request.vulkan_minor = 0;
  request.relaxed_rules = name.ends_with(relaxed_suffix);
  request.program.emplace().units = {{sources.main().name, Stage::vertex}};
  run(request, sources);
}

}  // namespace hone::resident
