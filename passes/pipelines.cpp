#include "passes/pipelines.hpp"
namespace hone::passes {
std::vector<std::string_view> pass_names() { return {}; }
std::vector<std::string_view> lowering_names() { return {"int64"}; }
void check_options(const Options&) {}
void run_pipeline(ir::Module&, const Options& options, Result&) {
  if (options.level != OptimizationLevel::none || !options.lower.empty())
    throw ir::UnsupportedModule("this build has no passes");
}
}  // namespace hone::passes
