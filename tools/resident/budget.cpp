#include "tools/resident/budget.hpp"

#include <cmath>
#include <cstdlib>
#include <set>
#include <stdexcept>

#include "base/environment.hpp"

namespace hone::resident {
namespace {

using frontend::SourceFile;

constexpr double mebibyte = 1 << 20;
// Room for assigning an array of a million elements, which glslang spells out.
constexpr base::Usage for_each_shader{1024 * mebibyte, 10};
// A large source may need much. A small one that does is a macro that never stops growing.
constexpr base::Usage for_each_mebibyte{256 * mebibyte, 20};
constexpr double max_factor = 1e6;

base::Usage times(base::Usage usage, double factor) { return {usage.peak_bytes * factor, usage.cpu_seconds * factor}; }

// Extends the allowance for each file, once.
class MeteredSources final : public frontend::Sources {
 public:
  MeteredSources(frontend::Sources& sources, const Budget& budget, base::ExhaustionGuard& guard)
      : sources_(sources), budget_(budget), guard_(guard) {
    count(&sources.main());
  }

  [[nodiscard]] const SourceFile& main() const override { return sources_.main(); }
  const SourceFile* find(const IncludeRequest& request) override { return count(sources_.find(request)); }

 private:
  const SourceFile* count(const SourceFile* file) {
    if (file != nullptr && counted_.insert(file).second) guard_.allow(budget_.allowance_for(*file));
    return file;
  }

  frontend::Sources& sources_;
  const Budget& budget_;
  base::ExhaustionGuard& guard_;
  std::set<const SourceFile*> counted_;
};

}  // namespace

Budget Budget::from_environment() {
  const std::string text = base::variable("HONE_GLSL_BUDGET");
  if (text.empty()) return {};
  char* end = nullptr;
  const double factor = std::strtod(text.c_str(), &end);
  if (*end != '\0' || !(factor > 0)) {
    throw std::invalid_argument("HONE_GLSL_BUDGET needs a positive number, not '" + text + "'");
  }
  return {std::min(factor, max_factor)};
}

base::Usage Budget::base_allowance() const { return times(for_each_shader, factor); }

base::Usage Budget::allowance_for(const SourceFile& file) const {
  return times(for_each_mebibyte, factor * static_cast<double>(file.text.size()) / mebibyte);
}

base::LastWords Budget::errors() const {
  const auto limit = [](double amount, const char* unit) {
    return "glslang may use " + std::to_string(std::llround(amount)) + unit +
           " for a shader, and more for a large source; look for a macro that expands without end, or multiply the "
           "limit with HONE_GLSL_BUDGET";
  };
  const std::string stack_advice = base::is_windows ? "split it" : "split it, or raise `ulimit -s`";
  return {"out of stack: an expression, macro or #elif chain is too long or nests too deeply; " + stack_advice,
          "out of memory: " + limit(base_allowance().peak_bytes / mebibyte, " MiB"),
          "out of time: " + limit(base_allowance().cpu_seconds, " s")};
}

frontend::GlslOutput run_within(const Budget& budget, base::LastWords last_words, RunGlslang run,
                                const frontend::GlslRequest& request, frontend::Sources& sources) {
  base::ExhaustionGuard guard(std::move(last_words), budget.base_allowance());
  MeteredSources metered(sources, budget, guard);
  return run(request, metered);
}

}  // namespace hone::resident
