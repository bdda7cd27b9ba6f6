#include "passes/pass_runner.hpp"

#include <chrono>

#include "ir/printer.hpp"

namespace hone::passes {
namespace {

constexpr ir::Id ids_that_fit_the_caches = 1 << 15;

// Hands a pass what its signature asks for.
template <auto pass>
bool call(ir::Module& module, const Options& options, Result& result) {
  using Signature = decltype(pass);
  if constexpr (std::is_invocable_v<Signature, ir::Module&>)
    return pass(module);
  else if constexpr (std::is_invocable_v<Signature, ir::Module&, Goal>)
    return pass(module, options.level == OptimizationLevel::size ? Goal::size : Goal::speed);
  else if constexpr (std::is_invocable_v<Signature, ir::Module&, const Options&>)
    return pass(module, options);
  else
    return pass(module, options, result);
}

struct Pass {
  std::string_view name;
  bool (*run)(ir::Module&, const Options&, Result&);
  bool is_required;
};

#define HONE_OPTIONAL_PASS(name) Pass{#name, call<name>, false},
#define HONE_REQUIRED_PASS(name) Pass{#name, call<name>, true},
constexpr std::array pass_table{HONE_PASSES(HONE_OPTIONAL_PASS, HONE_REQUIRED_PASS)};

bool lists(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

}  // namespace

std::vector<std::string_view> pass_names(bool with_required) {
  std::vector<std::string_view> names;
  for (const Pass& pass : pass_table)
    if (with_required || !pass.is_required) names.push_back(pass.name);
  return names;
}

PassId find_pass(std::string_view name, bool with_required) {
  const auto found = std::ranges::find(pass_table, name, &Pass::name);
  if (found == pass_table.end()) throw ir::CompileError("there is no pass named '" + std::string(name) + "'");
  if (found->is_required && !with_required)
    throw ir::CompileError("'" + std::string(name) + "' runs when it is needed, and cannot be chosen or disabled");
  return static_cast<PassId>(found - pass_table.begin());
}

PassRunner::PassRunner(ir::Module& module, const Options& options, Result& result)
    : module_(module), options_(options), result_(result) {
  if (options.verify_each_pass) verifier_.emplace(module);
}

template <class Work>
bool PassRunner::run_and_inspect(PassId id, Work work) {
  using Clock = std::chrono::steady_clock;
  const Pass& pass = pass_table[static_cast<std::size_t>(id)];
  const Clock::time_point start = options_.record_passes ? Clock::now() : Clock::time_point();
  try {
    const bool progress = work();
    if (options_.record_passes) {
      const std::chrono::duration<double> elapsed = Clock::now() - start;
      result_.passes.push_back({std::string(pass.name), elapsed.count(), progress, pass.is_required});
    }
    if (lists(options_.print_after, pass.name) || lists(options_.print_after, "all"))
      result_.printed_ir += "; after " + std::string(pass.name) + "\n" + ir::to_string(module_) + "\n";
    if (verifier_ && id == PassId::legalize) verifier_->expect_legal_images();
    if (verifier_) verifier_->check();
    changes_ += progress;
    return progress;
  } catch (const ir::InvalidModule& error) {
    throw ir::InvalidModule(std::string(pass.name) + ": " + error.what());
  }
}

bool PassRunner::run(PassId id) {
  const Pass& pass = pass_table[static_cast<std::size_t>(id)];
  std::uint32_t& idle_since = idle_since_[static_cast<std::size_t>(id)];
  if (!pass.is_required) {
    if (idle_since == changes_ || lists(options_.disabled_passes, pass.name) ||
        optional_passes_run_ == options_.pass_limit)
      return false;
    ++optional_passes_run_;
  }
  const bool progress = run_and_inspect(id, [&] { return pass.run(module_, options_, result_); });
  if (!progress) idle_since = changes_;
  return progress;
}

void PassRunner::compact() {
  // Under the verifier any size will do, so that small tests come this way too.
  const ir::Id least_bound = verifier_ ? 0 : ids_that_fit_the_caches;
  if (module_.bound() < std::max(least_bound, compact_bound_ + compact_bound_ / 2)) return;
  module_ = module_.compacted();
  compact_bound_ = module_.bound();
  if (!verifier_) return;
  verifier_->forget_instructions();
  verifier_->check();
}

void PassRunner::specialize_from(const VariantSource& source) {
  if (verifier_) verifier_->forget_instructions();
  run_and_inspect(PassId::specialize, [&] {
    source.copy_to(module_, options_);
    return true;
  });
}

}  // namespace hone::passes
