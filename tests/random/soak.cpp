#include "tests/random/soak.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "tests/random/generators.hpp"

namespace hone::random {
namespace {

constexpr std::string_view flags_label = "Flags: ";

struct Language {
  std::string (*generate)(Chooser&);
  const char* extension;
  const char* comment;
};

Language language_of(std::uint64_t seed) {
  if (seed % 10 < 5) return {generate_compute_glsl, ".comp", "// "};
  if (seed % 10 == 5) return {generate_fragment_glsl, ".frag", "// "};
  return {generate_spirv, ".spvasm", "; "};
}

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

Program::Program(std::uint64_t seed) : seed_(seed) {
  Chooser chooser(choices_, seed);
  text_ = language_of(seed).generate(chooser);
}

std::string Program::file_name() const { return std::to_string(seed_) + language_of(seed_).extension; }

std::optional<Finding> Program::check(Checker& checker) const {
  return checker.check(text_, variants_for(text_, seed_));
}

std::string Program::explain(Checker& checker, Finding finding) const {
  const auto fails_alike = [&](const std::string& program, const std::string& flags) {
    const auto found = checker.check(program, {flags.empty() ? "-O" : flags});
    if (!found || found->follows_optimization() != finding.follows_optimization()) return false;
    if (signature(*found) != signature(finding)) return false;
    finding = *found;
    return true;
  };
  const Language language = language_of(seed_);
  const std::string reduced = reduce(choices_, language.generate,
                                     [&](const std::string& program) { return fails_alike(program, finding.flags); });
  finding.flags =
      with_fewer_passes(finding.flags, [&](const std::string& flags) { return fails_alike(reduced, flags); });

  std::string notes = "Seed " + std::to_string(seed_) + ": " + finding.kind + ": " + finding.detail + "\n";
  if (finding.follows_optimization()) notes += std::string(flags_label) + finding.flags + "\n";
  if (finding.blames_hone()) notes += "First guilty pass: " + checker.guilty_pass(reduced, finding);
  std::string header;
  for (const std::string& line : base::split(notes, '\n')) header += language.comment + line + "\n";
  return header + reduced;
}

std::vector<std::string> variants_for_saved(const std::string& shader) {
  std::vector<std::string> variants = variants_for(shader, 0);
  if (std::size_t start = shader.find(flags_label); start != std::string::npos) {
    start += flags_label.size();
    variants.insert(variants.begin(), shader.substr(start, shader.find('\n', start) - start));
  }
  return variants;
}

}  // namespace hone::random
