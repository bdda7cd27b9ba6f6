// Which passes run, and in what order.
#pragma once

#include "hone/core.hpp"
#include "ir/module.hpp"

namespace hone::passes {

std::vector<std::string_view> lowering_names();

// Throws ir::CompileError for the name of a pass or lowering that there is not.
void check_options(const Options& options);

// Does all that the options ask of the module. Notes, pass records and printed IR go to `result`.
void run_pipeline(ir::Module& module, const Options& options, Result& result);

}  // namespace hone::passes
