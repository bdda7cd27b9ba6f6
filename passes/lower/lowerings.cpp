#include "passes/lower/lowerings.hpp"

#include "passes/lower/int64/classes.hpp"
#include "passes/pass_runner.hpp"

namespace hone::passes {
namespace {

struct NamedLowering {
  std::string_view name;
  Lowering lowering;
};

constexpr NamedLowering named_lowerings[] = {
    {"float64", Lowering::float64}, {"float16", Lowering::float16},     {"int16", Lowering::int16},
    {"int8", Lowering::int8},       {"storage16", Lowering::storage16}, {"storage8", Lowering::storage8},
};

}  // namespace

std::vector<std::string_view> lowering_names() {
  std::vector<std::string_view> names = int64::class_names();
  for (const NamedLowering& named : named_lowerings) names.push_back(named.name);
  return names;
}

bool asks_for(const Options& options, Lowering lowering) {
  return std::ranges::count(options.lower,
                            std::ranges::find(named_lowerings, lowering, &NamedLowering::lowering)->name);
}

// Each may leave operations on the types of those after it: narrow types convert through doubles, and both through
// 64-bit integers.
bool run_lowerings(PassRunner& run, const Options& options) {
  if (options.lower.empty()) return false;
  bool progress = run.lower_narrow_types();
  progress |= run.lower_float64();
  progress |= run.lower_int64();
  return progress;
}

}  // namespace hone::passes
