#include "tests/random/soak.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "tests/random/generators.hpp"
#include "tests/random/translate.hpp"
#include "tests/random/variants.hpp"

namespace hone::random {
namespace {

// By the seed's remainder. No theme means SPIR-V.
constexpr std::optional<Theme> themes[] = {
    Theme::compute,   Theme::compute,        Theme::compute,      Theme::compute,      Theme::fragment,
    std::nullopt,     std::nullopt,          std::nullopt,        Theme::images,       Theme::images,
    Theme::addresses, Theme::narrow_buffers, Theme::exact_floats, Theme::exact_floats, Theme::close_floats,
    Theme::helpers,   Theme::specialization, Theme::vertex,       Theme::tessellation, Theme::geometry};

Generator generator_for(std::uint64_t seed, Checker& checker) {
  std::optional<Theme> theme = themes[seed % std::size(themes)];
  if (!theme) return generate_spirv;
  if ((theme == Theme::tessellation && !checker.has("tessellationShader")) ||
      (theme == Theme::geometry && !checker.has("geometryShader")))
    theme = Theme::vertex;
  // SwiftShader crashes on an address that passes through a phi.
  if (theme == Theme::addresses && !checker.has("variablePointers")) theme = Theme::fixed_addresses;
  return [theme](Chooser& choose) { return generate_glsl(choose, choose_flavor(choose, *theme)); };
}

bool is_glsl(const std::string& program) { return program.find("#version") != std::string::npos; }

// Messages about one fault differ in their ids and values.
std::string signature(const Finding& finding) {
  if (finding.kind == "mismatch") return finding.kind;
  std::string text = finding.detail.substr(0, finding.detail.find_first_of("%'\n"));
  std::erase_if(text, [](char letter) { return letter >= '0' && letter <= '9'; });
  return finding.kind + text;
}

std::string with_fewer_passes(std::string flags, const std::function<bool(const std::string&)>& is_wanted) {
  constexpr std::string_view prefix = "--passes=";
  if (!flags.starts_with(prefix)) return flags;
  const std::size_t end = std::min(flags.find(' '), flags.size());
  const std::string rest = flags.substr(end);
  const std::vector<std::string> names = base::split(flags.substr(prefix.size(), end - prefix.size()), ',');
  std::vector<std::string_view> kept(names.begin(), names.end());
  for (std::size_t i = kept.size(); i-- > 0;) {
    std::vector<std::string_view> fewer = kept;
    fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(i));
    const std::string candidate = std::string(prefix) + base::join(fewer, ",") + rest;
    if (!is_wanted(candidate)) continue;
    kept = fewer;
    flags = candidate;
  }
  return flags;
}

}  // namespace

Program::Program(std::uint64_t seed, Checker& checker)
    : seed_(seed), checker_(checker), generate_(generator_for(seed, checker)) {
  Chooser chooser(choices_, seed);
  text_ = generate_(chooser);
}

std::string Program::file_name() const { return std::to_string(seed_) + (is_glsl(text_) ? ".glsl" : ".spvasm"); }

std::optional<Finding> Program::check() const { return checker_.check(text_, variants_for(text_, seed_)); }

std::string Program::explain(Finding finding) const {
  const auto fails_alike = [&](const std::string& program, const std::string& flags) {
    const auto found = checker_.check(program, {flags.empty() ? "-O" : flags});
    if (!found || found->follows_optimization() != finding.follows_optimization()) return false;
    if (signature(*found) != signature(finding)) return false;
    finding = *found;
    return true;
  };
  const std::string reduced =
      reduce(choices_, generate_, [&](const std::string& program) { return fails_alike(program, finding.flags); });
  finding.flags =
      with_fewer_passes(finding.flags, [&](const std::string& flags) { return fails_alike(reduced, flags); });

  std::string notes = "Seed " + std::to_string(seed_) + ": " + finding.kind + ": " + finding.detail + "\n";
  if (finding.follows_optimization()) notes += "Flags: " + finding.flags + "\n";
  if (finding.blames_hone()) notes += "First guilty pass: " + checker_.guilty_pass(reduced, finding);
  std::string header;
  for (const std::string& line : base::split(notes, '\n')) header += (is_glsl(text_) ? "// " : "; ") + line + "\n";
  return header + reduced;
}

std::vector<std::string> variants_for_saved(const std::string& shader) {
  std::vector<std::string> variants = variants_for(shader, 0);
  if (const auto flags = noted(shader, "Flags"); !flags.empty())
    variants.insert(variants.begin(), base::join(flags, " "));
  return variants;
}

}  // namespace hone::random
