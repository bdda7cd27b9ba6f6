// Every step that Hone can run on a module. Each gives whether it made progress; docs/passes.md says what they do.
#pragma once

#include "hone/core.hpp"
#include "ir/module.hpp"

namespace hone::passes {

enum class Goal : std::uint8_t { speed, size };

// A pass takes the module, and then nothing, a Goal, the options, or the options and the result.
bool lower_var_copies(ir::Module& module);
bool lower_local_copies(ir::Module& module);
bool lower_private_to_local(ir::Module& module);
bool lower_returns(ir::Module& module);
bool lower_vars_to_ssa(ir::Module& module);
bool lower_outputs_to_locals(ir::Module& module);
bool lower_early_exits(ir::Module& module);
bool lower_switches(ir::Module& module);
bool lower_switch_phis(ir::Module& module);
bool lower_for_driver(ir::Module& module, const Options& options, Result& result);

bool opt_inline(ir::Module& module, Goal goal);
bool opt_parameters(ir::Module& module);
bool opt_split_aggregates(ir::Module& module);
bool opt_constant_data(ir::Module& module);
bool opt_constant_folding(ir::Module& module);
bool opt_conditional_constants(ir::Module& module);
bool opt_simplify(ir::Module& module, Goal goal);
bool opt_ranges(ir::Module& module, Goal goal);
bool opt_reassociate(ir::Module& module);
bool opt_uniform_subgroups(ir::Module& module);
bool opt_forward_copies(ir::Module& module);
bool opt_narrow_loads(ir::Module& module, Goal goal);
bool opt_memory_across_branches(ir::Module& module);
bool opt_common_arms(ir::Module& module);
bool opt_share_work(ir::Module& module);
bool opt_sink(ir::Module& module);
bool opt_schedule(ir::Module& module);
bool opt_merge_functions(ir::Module& module);
bool opt_dead_code(ir::Module& module);
bool opt_dead_components(ir::Module& module);
bool opt_dead_stores(ir::Module& module);
bool opt_dead_control_flow(ir::Module& module);
bool opt_dead_globals(ir::Module& module, const Options& options);
bool opt_if_to_select(ir::Module& module, Goal goal);
bool opt_loop_unroll(ir::Module& module, Goal goal);
bool opt_loop_invariants(ir::Module& module);
bool opt_compact_branches(ir::Module& module, Goal goal);
bool opt_capabilities(ir::Module& module);

bool strip_debug(ir::Module& module);
bool select_entry_point(ir::Module& module, const Options& options);
bool specialize(ir::Module& module, const Options& options);
// These three throw ir::CompileError for what has no 32-bit equivalent.
bool lower_narrow_types(ir::Module& module, const Options& options, Result& result);
bool lower_float64(ir::Module& module, const Options& options, Result& result);
bool lower_int64(ir::Module& module, const Options& options, Result& result);
// These two throw ir::CompileError for a resource that they cannot trace.
bool legalize_hlsl(ir::Module& module);
bool split_descriptor_arrays(ir::Module& module);
bool clamp_indices(ir::Module& module, const Options& options, Result& result);
bool relaxed_to_half(ir::Module& module);
bool strip_unused_interface(ir::Module& module, const Options& options);
bool legalize(ir::Module& module);

// The one table of passes. A required one runs when the options ask for it, or for validity, and cannot be disabled.
// clang-format off
#define HONE_PASSES(OPTIONAL, REQUIRED) \
  OPTIONAL(lower_var_copies)            \
  OPTIONAL(lower_local_copies)          \
  OPTIONAL(lower_private_to_local)      \
  OPTIONAL(lower_returns)               \
  OPTIONAL(lower_vars_to_ssa)           \
  OPTIONAL(opt_inline)                  \
  OPTIONAL(opt_split_aggregates)        \
  OPTIONAL(opt_constant_data)           \
  OPTIONAL(opt_constant_folding)        \
  OPTIONAL(opt_simplify)                \
  OPTIONAL(opt_dead_code)               \
  OPTIONAL(opt_dead_control_flow)       \
  OPTIONAL(opt_dead_globals)            \
  OPTIONAL(opt_if_to_select)            \
  OPTIONAL(opt_loop_unroll)             \
  OPTIONAL(opt_loop_invariants)         \
  OPTIONAL(opt_conditional_constants)   \
  OPTIONAL(opt_dead_stores)             \
  OPTIONAL(opt_dead_components)         \
  OPTIONAL(opt_parameters)              \
  OPTIONAL(opt_capabilities)            \
  OPTIONAL(opt_compact_branches)        \
  OPTIONAL(lower_for_driver)            \
  OPTIONAL(lower_outputs_to_locals)     \
  OPTIONAL(lower_early_exits)           \
  OPTIONAL(lower_switches)              \
  OPTIONAL(lower_switch_phis)           \
  OPTIONAL(opt_ranges)                  \
  OPTIONAL(opt_reassociate)             \
  OPTIONAL(opt_uniform_subgroups)       \
  OPTIONAL(opt_forward_copies)          \
  OPTIONAL(opt_narrow_loads)            \
  OPTIONAL(opt_memory_across_branches)  \
  OPTIONAL(opt_common_arms)             \
  OPTIONAL(opt_share_work)              \
  OPTIONAL(opt_sink)                    \
  OPTIONAL(opt_schedule)                \
  OPTIONAL(opt_merge_functions)         \
  REQUIRED(strip_debug)                 \
  REQUIRED(select_entry_point)          \
  REQUIRED(specialize)                  \
  REQUIRED(lower_narrow_types)          \
  REQUIRED(lower_float64)               \
  REQUIRED(lower_int64)                 \
  REQUIRED(legalize_hlsl)               \
  REQUIRED(clamp_indices)               \
  REQUIRED(split_descriptor_arrays)     \
  REQUIRED(relaxed_to_half)             \
  REQUIRED(strip_unused_interface)      \
  REQUIRED(legalize)
// clang-format on

}  // namespace hone::passes
