// spirv-opt's flags for single passes, sorted by what Hone does with them.
#pragma once

#include <string_view>

namespace hone::tools {

struct PassFlag {
  std::string_view flag;
  std::string_view passes;  // Hone's, separated by commas
};

inline constexpr PassFlag pass_flags[] = {
    {"--ccp", "opt_conditional_constants"},
    {"--cfg-cleanup", "opt_dead_control_flow"},
    {"--combine-access-chains", "opt_simplify"},
    {"--convert-local-access-chains", "opt_split_aggregates"},
    {"--copy-propagate-arrays", "lower_var_copies,opt_simplify"},
    {"--eliminate-dead-branches", "opt_dead_control_flow"},
    {"--eliminate-dead-code-aggressive", "opt_dead_stores,opt_dead_code,opt_dead_control_flow,opt_dead_globals"},
    {"--eliminate-dead-const", "opt_dead_globals"},
    {"--eliminate-dead-functions", "opt_dead_globals"},
    {"--eliminate-dead-inserts", "opt_dead_components"},
    {"--eliminate-dead-variables", "opt_dead_globals"},
    {"--eliminate-insert-extract", "opt_simplify"},
    {"--eliminate-local-multi-store", "lower_vars_to_ssa"},
    {"--eliminate-local-single-block", "lower_vars_to_ssa"},
    {"--eliminate-local-single-store", "lower_vars_to_ssa"},
    {"--fold-spec-const-op-composite", "opt_constant_folding"},
    {"--if-conversion", "opt_if_to_select"},
    {"--inline-entry-points-exhaustive", "opt_inline"},
    {"--inline-entry-points-opaque", "opt_inline"},
    {"--local-redundancy-elimination", "opt_simplify"},
    {"--loop-invariant-code-motion", "opt_loop_invariants"},
    {"--loop-unroll", "opt_loop_unroll"},
    {"--merge-blocks", "opt_dead_control_flow"},
    {"--private-to-local", "lower_private_to_local"},
    {"--reduce-load-size", "lower_var_copies,opt_simplify"},
    {"--redundancy-elimination", "opt_simplify"},
    {"--scalar-replacement", "lower_var_copies,opt_split_aggregates"},
    {"--simplify-instructions", "opt_simplify"},
    {"--ssa-rewrite", "lower_vars_to_ssa"},
    {"--strength-reduction", "opt_simplify"},
    {"--trim-capabilities", "opt_capabilities"},
    {"--vector-dce", "opt_dead_components"},
};

inline constexpr std::string_view flags_without_effect[] = {
    // Hone always does this.
    "--compact-ids", "--flatten-decorations", "--preserve-bindings", "--preserve-interface",
    "--preserve-spec-constants", "--relax-block-layout", "--remove-duplicates", "--scalar-block-layout",
    "--uniform-buffer-standard-layout", "--unify-const", "--workgroup-scalar-block-layout",
    // They prepare for spirv-opt's own passes.
    "--max-id-bound", "--merge-return", "--wrap-opkill",
    // Optimizations that Hone lacks. The shader computes the same without them.
    "--code-sink", "--eliminate-dead-members", "--loop-fission", "--loop-fusion", "--loop-peeling",
    "--loop-peeling-threshold", "--loop-unroll-partial", "--loop-unswitch"};

}  // namespace hone::tools
