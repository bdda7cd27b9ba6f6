#include "passes/pipelines.hpp"

#include <utility>

#include "passes/lower/for_driver.hpp"
#include "passes/pass_runner.hpp"

namespace hone::passes {
namespace {

// Each round unrolls one level of a nest.
constexpr int max_unroll_rounds = 8;
constexpr int max_clean_up_rounds = 4;

bool promote_variables(PassRunner& run) {
  const bool split = run.opt_split_aggregates();
  return run.lower_vars_to_ssa() || split;
}

// Folded branches leave phis to simplify, and folded indices leave variables to promote.
void clean_up(PassRunner& run) {
  for (int round = 0; round < max_clean_up_rounds; ++round) {
    run.opt_simplify();
    run.opt_dead_code();
    bool again = run.opt_constant_data();
    again |= promote_variables(run);
    if (!run.opt_dead_control_flow() && !again) break;
  }
}

bool has_callees(ir::Module& module) { return module.functions().size() > module.entry_points.size(); }

// A switch that is then left only at the ends of its cases can become selections, or go if it has no cases.
bool remove_early_exits(PassRunner& run) {
  if (!run.lower_early_exits()) return false;
  run.lower_switches();
  run.opt_dead_control_flow();
  return true;
}

// Leaves one function of values, as far as it can. No specialization constant affects this part.
void flatten(PassRunner& run, ir::Module& module, OptimizationLevel level) {
  if (has_callees(module)) run.opt_dead_globals();
  run.lower_local_copies();
  // Before the returns, which leave a selection more simply than a switch.
  if (level != OptimizationLevel::size) run.lower_switches();
  if (has_callees(module)) {
    // Cleaning a callee once is cheaper than cleaning each copy, and shows its true size.
    run.opt_parameters();
    if (level != OptimizationLevel::size) run.lower_returns();
    run.opt_dead_control_flow();
    promote_variables(run);
    if (level == OptimizationLevel::size) clean_up(run);
    if (level == OptimizationLevel::size && run.opt_merge_functions()) run.opt_dead_globals();
    if (run.opt_inline() && has_callees(module)) run.opt_dead_globals();
  }
  run.lower_private_to_local();
  run.lower_outputs_to_locals();
  run.opt_dead_control_flow();
  if (level != OptimizationLevel::size) remove_early_exits(run);
  promote_variables(run);
  run.compact();
}

// Folding and unrolling make more arguments constant, and so more calls cheap.
void inline_again(PassRunner& run, ir::Module& module) {
  if (has_callees(module) && run.opt_parameters()) clean_up(run);
  if (!has_callees(module) || !run.opt_inline()) return;
  run.opt_dead_globals();
  run.lower_private_to_local();
  run.opt_dead_control_flow();
  promote_variables(run);
  clean_up(run);
}

// Gives whether it unrolled anything.
bool unroll_loops(PassRunner& run) {
  bool changed = run.opt_conditional_constants();
  for (int round = 0; round < max_unroll_rounds; ++round) {
    // Flattening comes first, so that there is less to copy.
    changed |= run.opt_if_to_select();
    const bool unrolled = run.opt_loop_unroll();
    if (unrolled) run.opt_dead_control_flow();
    if (std::exchange(changed, false) || unrolled) clean_up(run);
    if (!unrolled) return round > 0;
  }
  return true;
}

// What needs the code in its final shape, and is not worth repeating.
void refine(PassRunner& run, OptimizationLevel level) {
  bool changed = run.opt_forward_copies();
  if (changed) run.opt_dead_code();
  changed |= run.opt_narrow_loads();
  changed |= run.opt_memory_across_branches();
  changed |= run.opt_uniform_subgroups();
  changed |= run.opt_ranges();
  changed |= run.opt_common_arms();
  run.opt_share_work();
  changed |= run.opt_if_to_select();
  bool moved = run.opt_loop_invariants();
  if (level != OptimizationLevel::size) moved |= run.opt_reassociate();
  // What has left several loops may be the same, which costs only bytes: every driver sees it.
  if (changed || (moved && level == OptimizationLevel::size))
    clean_up(run);
  else if (moved && run.opt_dead_code())
    run.opt_dead_control_flow();
}

void optimize(PassRunner& run, ir::Module& module, OptimizationLevel level) {
  const bool is_for_speed = level != OptimizationLevel::size;
  flatten(run, module, level);
  // Early, so that the first clean-up covers most of what it does.
  run.opt_if_to_select();
  clean_up(run);
  inline_again(run, module);
  if (unroll_loops(run) && is_for_speed) {
    inline_again(run, module);
    if (remove_early_exits(run) && promote_variables(run)) clean_up(run);
  }
  run.compact();
  refine(run, level);
  bool changed = run.opt_dead_stores();
  changed |= run.opt_dead_components();
  if (changed && run.opt_dead_code()) run.opt_dead_control_flow();
  if (!is_for_speed) return;
  run.opt_sink();
  run.opt_schedule();
}

bool optimizes(const Options& options) { return !options.passes && options.level != OptimizationLevel::none; }
bool specializes(const Options& options) { return !options.specializations.empty() || options.specialize_all; }

void run_before_specializing(PassRunner& run, ir::Module& module, const Options& options) {
  if (options.strict_float) {
    module.float_rules.exact = true;
    module.float_rules.fold_inexact = module.float_rules.fold_denormals = false;
  }
  if (options.legalize_hlsl) run.legalize_hlsl();
  if (options.strip_debug) run.strip_debug();
  if (options.entry_point) run.select_entry_point();
  // Before any pass may assume that an index is in range.
  if (options.clamp_indices) run.clamp_indices();
}

std::shared_ptr<const VariantSource> flatten_for_variants(PassRunner& run, ir::Module& module, const Options& options) {
  run_before_specializing(run, module, options);
  flatten(run, module, options.level);
  return std::make_shared<const VariantSource>(std::move(module));
}

void run_after_specializing(PassRunner& run, ir::Module& module, const Options& options) {
  if (optimizes(options)) optimize(run, module, options.level);
  if (options.passes)
    for (const std::string& name : *options.passes) run.run(find_pass(name, false));
  // These two need what optimizing gives: constant indices, and values in place of variables.
  if (options.split_descriptor_arrays && run.split_descriptor_arrays() && optimizes(options)) clean_up(run);
  if (options.relaxed_to_half && run.relaxed_to_half() && optimizes(options)) clean_up(run);
  const bool tuned = optimizes(options) && !options.tune.empty() && run.lower_for_driver();
  if ((run_lowerings(run, options) || tuned) && optimizes(options)) {
    optimize(run, module, options.level);
    // Where the type stays, a rewrite may have brought back an operation of a lowered class.
    if (module.has_capability(ir::Capability::Int64) && run.lower_int64()) run.opt_dead_code();
  }
  if (options.strip_unused_interface) run.strip_unused_interface();
  if (optimizes(options)) {
    if (options.level != OptimizationLevel::size) run.lower_switch_phis();
    run.opt_compact_branches();
    run.opt_dead_globals();
    run.opt_capabilities();
  }
  if (run.legalize() && optimizes(options)) run.opt_dead_code();
}

}  // namespace

void check_options(const Options& options) {
  for (const std::string& name : options.passes.value_or(std::vector<std::string>())) find_pass(name, false);
  for (const std::string& name : options.disabled_passes) find_pass(name, false);
  for (const std::string& name : options.print_after)
    if (name != "all") find_pass(name, true);
  for (const std::string& name : options.lower)
    if (std::ranges::count(lowering_names(), name) == 0)
      throw ir::CompileError("there is no lowering named '" + name + "'");
  if (!options.tune.empty() && std::ranges::count(tuning_names(), options.tune) == 0)
    throw ir::CompileError("there is no driver named '" + options.tune + "' to tune for");
}

void run_pipeline(ir::Module& module, const Options& options, Result& result) {
  PassRunner run(module, options, result);
  if (makes_variant(module, options)) {
    run.specialize_from(*flatten_for_variants(run, module, options));
  } else {
    run_before_specializing(run, module, options);
    if (specializes(options)) run.specialize();
  }
  run_after_specializing(run, module, options);
}

bool makes_variant(ir::Module& module, const Options& options) {
  return optimizes(options) && specializes(options) && std::ranges::any_of(module.globals, [&](ir::Id id) {
           return ir::Instruction(&module, id).is_spec_constant();
         });
}

bool can_share_source(const Options& a, const Options& b) {
  const auto watches_passes = [](const Options& options) {
    return options.verify_each_pass || options.record_passes || options.pass_limit || !options.print_after.empty();
  };
  const auto what_comes_first = [](const Options& options) {
    const EntryPoint entry = options.entry_point.value_or(EntryPoint());
    return std::tuple(options.level, options.disabled_passes, options.entry_point.has_value(), entry.name,
                      entry.execution_model, options.strip_debug, options.strip_unused_interface, options.strict_float,
                      options.legalize_hlsl, options.keep_unused_outputs, options.keep_unused_bindings);
  };
  // Clamping may warn, and a shared source would keep that to itself.
  return !watches_passes(a) && !watches_passes(b) && !a.clamp_indices && !b.clamp_indices &&
         what_comes_first(a) == what_comes_first(b);
}

std::shared_ptr<const VariantSource> prepare_variants(ir::Module module, const Options& options) {
  Result unused;
  PassRunner run(module, options, unused);
  return flatten_for_variants(run, module, options);
}

ir::Module make_variant(const VariantSource& source, const Options& options, Result& result) {
  ir::Module module;
  PassRunner run(module, options, result);
  run.specialize_from(source);
  run_after_specializing(run, module, options);
  return module;
}

}  // namespace hone::passes
