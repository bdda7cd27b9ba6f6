// Every pass. Each gives whether it made progress; docs/passes.md says what they do.
#pragma once

#include "hone/core.hpp"
#include "ir/module.hpp"

namespace hone::passes {

enum class Goal : std::uint8_t { speed, size };

bool lower_var_copies(ir::Module& module);
bool lower_local_copies(ir::Module& module);
bool lower_private_to_local(ir::Module& module);
bool lower_returns(ir::Module& module);
bool lower_vars_to_ssa(ir::Module& module);

bool opt_inline(ir::Module& module, Goal goal);
bool opt_parameters(ir::Module& module);
bool opt_split_aggregates(ir::Module& module);
bool opt_constant_data(ir::Module& module);
bool opt_constant_folding(ir::Module& module);
bool opt_conditional_constants(ir::Module& module);
bool opt_simplify(ir::Module& module);
bool opt_dead_code(ir::Module& module);
bool opt_dead_components(ir::Module& module);
bool opt_dead_stores(ir::Module& module);
bool opt_dead_control_flow(ir::Module& module);
bool opt_dead_globals(ir::Module& module, bool strips_interface);
bool opt_if_to_select(ir::Module& module, Goal goal);
bool opt_loop_unroll(ir::Module& module, Goal goal);
bool opt_loop_invariants(ir::Module& module);
bool opt_compact_branches(ir::Module& module);
bool opt_capabilities(ir::Module& module);

// These run when the options ask for them, or for validity, and cannot be disabled.
void select_entry_point(ir::Module& module, const EntryPoint& wanted);
void specialize(ir::Module& module, std::span<const Specialization> values, bool freeze_all);
void strip_debug(ir::Module& module);
void strip_unused_interface(ir::Module& module);
// Gives whether it left code that may be dead.
bool legalize(ir::Module& module);

}  // namespace hone::passes
