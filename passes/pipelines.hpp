// Which passes run, and in what order.
#pragma once

#include <memory>

#include "hone/core.hpp"
#include "passes/lower/lowerings.hpp"
#include "passes/variants/variant_source.hpp"

namespace hone::passes {

// Throws ir::CompileError for the name of a pass or lowering that there is not.
void check_options(const Options& options);

// Does all that the options ask of the module. Notes, pass records and printed IR go to `result`.
void run_pipeline(ir::Module& module, const Options& options, Result& result);

// The same in two parts, for a module that is specialized many times.
// Whether run_pipeline() would go through a VariantSource.
bool makes_variant(ir::Module& module, const Options& options);
// Whether one source serves both. None does where the options ask to watch the passes.
bool can_share_source(const Options& a, const Options& b);
std::shared_ptr<const VariantSource> prepare_variants(ir::Module module, const Options& options);
ir::Module make_variant(const VariantSource& source, const Options& options, Result& result);

}  // namespace hone::passes
