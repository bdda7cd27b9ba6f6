#include "passes/pipelines.hpp"

#include <utility>

#include "passes/lower/int64/lower_int64.hpp"
#include "passes/pass_runner.hpp"

namespace hone::passes {
namespace {

// Each round unrolls one level of a nest.
constexpr int max_unroll_rounds = 8;
constexpr int max_clean_up_rounds = 4;

bool promote_variables(PassRunner& run) {
  const bool split = run("opt_split_aggregates");
  return run("lower_vars_to_ssa") || split;
}

// Folded branches leave phis to simplify, and folded indices leave variables to promote.
void clean_up(PassRunner& run) {
  for (int round = 0; round < max_clean_up_rounds; ++round) {
    run("opt_simplify");
    run("opt_dead_code");
    bool again = run("opt_constant_data");
    again |= promote_variables(run);
    if (!run("opt_dead_control_flow") && !again) break;
  }
}

void optimize(PassRunner& run, ir::Module& module, OptimizationLevel level) {
  const auto has_callees = [&] { return module.functions().size() > module.entry_points.size(); };
  if (has_callees()) run("opt_dead_globals");
  run("lower_local_copies");
  if (has_callees()) {
    // Cleaning a callee once is cheaper than cleaning each copy, and shows its true size.
    run("opt_parameters");
    if (level != OptimizationLevel::size) run("lower_returns");
    run("opt_dead_control_flow");
    promote_variables(run);
    if (level == OptimizationLevel::size) clean_up(run);
    if (run("opt_inline")) run("opt_dead_globals");
  }
  run("lower_private_to_local");
  run("opt_dead_control_flow");
  promote_variables(run);
  // Early, so that the first clean-up covers most of what they do.
  run("opt_if_to_select");
  run("opt_loop_invariants");
  clean_up(run);
  if (has_callees() && run("opt_parameters")) clean_up(run);

  // Flattening and hoisting come before unrolling, which then has less to copy.
  bool changed = run("opt_conditional_constants");
  for (int round = 0; round < max_unroll_rounds; ++round) {
    changed |= run("opt_if_to_select");
    changed |= run("opt_loop_invariants");
    const bool unrolled = run("opt_loop_unroll");
    if (unrolled) run("opt_dead_control_flow");
    if (std::exchange(changed, false) || unrolled) clean_up(run);
    if (!unrolled) break;
  }
  changed = run("opt_dead_stores");
  changed |= run("opt_dead_components");
  if (changed && run("opt_dead_code")) run("opt_dead_control_flow");
}

void finish(PassRunner& run) {
  run("opt_compact_branches");
  run("opt_dead_globals");
  run("opt_capabilities");
}

}  // namespace

std::vector<std::string_view> pass_names() {
  std::vector<std::string_view> names;
  for (const Pass& pass : all_passes()) names.push_back(pass.name);
  return names;
}

std::vector<std::string_view> lowering_names() { return int64_lowering_names(); }

void check_options(const Options& options) {
  for (const std::string& name : options.passes.value_or(std::vector<std::string>())) find_pass(name);
  for (const std::string& name : options.disabled_passes) find_pass(name);
  for (const std::string& name : options.print_after)
    if (name != "all") find_pass(name);
  for (const std::string& name : options.lower)
    if (std::ranges::count(lowering_names(), name) == 0)
      throw ir::CompileError("there is no lowering named '" + name + "'");
}

void run_pipeline(ir::Module& module, const Options& options, Result& result) {
  if (options.strict_float) module.float_rules = {.exact = true, .fold_inexact = false, .fold_denormals = false};
  if (options.strip_debug) strip_debug(module);
  if (options.entry_point) select_entry_point(module, *options.entry_point);
  if (!options.specializations.empty() || options.specialize_all)
    specialize(module, options.specializations, options.specialize_all);

  PassRunner run(module, options, result);
  const bool optimizes = !options.passes && options.level != OptimizationLevel::none;
  if (optimizes) optimize(run, module, options.level);
  if (options.passes)
    for (const std::string& name : *options.passes) run(name);
  if (!options.lower.empty()) {
    const auto lower = [&] {
      return run.require("lower_int64", [&] { return lower_int64(module, options.lower, result); });
    };
    if (lower() && optimizes) {
      optimize(run, module, options.level);
      // Where the type stays, a rewrite may have brought back an operation of a lowered class.
      if (module.has_capability(ir::Capability::Int64) && lower()) run("opt_dead_code");
    }
  }
  if (options.strip_unused_interface) strip_unused_interface(module);
  if (optimizes) finish(run);
  if (legalize(module) && optimizes) run("opt_dead_code");
}

}  // namespace hone::passes
