#include "passes/pass_runner.hpp"

#include <chrono>

#include "ir/printer.hpp"
#include "ir/verify/structure.hpp"

namespace hone::passes {
namespace {

template <bool (*pass)(ir::Module&)>
bool plain(ir::Module& module, const Options&) {
  return pass(module);
}

template <bool (*pass)(ir::Module&, Goal)>
bool with_goal(ir::Module& module, const Options& options) {
  return pass(module, options.level == OptimizationLevel::size ? Goal::size : Goal::speed);
}

constexpr std::array passes{
    Pass{"lower_var_copies", plain<lower_var_copies>},
    Pass{"lower_local_copies", plain<lower_local_copies>},
    Pass{"lower_private_to_local", plain<lower_private_to_local>},
    Pass{"lower_returns", plain<lower_returns>},
    Pass{"lower_vars_to_ssa", plain<lower_vars_to_ssa>},
    Pass{"opt_inline", with_goal<opt_inline>},
    Pass{"opt_split_aggregates", plain<opt_split_aggregates>},
    Pass{"opt_constant_data", plain<opt_constant_data>},
    Pass{"opt_constant_folding", plain<opt_constant_folding>},
    Pass{"opt_simplify", plain<opt_simplify>},
    Pass{"opt_dead_code", plain<opt_dead_code>},
    Pass{"opt_dead_control_flow", plain<opt_dead_control_flow>},
    Pass{"opt_dead_globals",
         [](ir::Module& module, const Options& options) {
           return opt_dead_globals(module, options.strip_unused_interface);
         }},
    Pass{"opt_if_to_select", with_goal<opt_if_to_select>},
    Pass{"opt_loop_unroll", with_goal<opt_loop_unroll>},
    Pass{"opt_loop_invariants", plain<opt_loop_invariants>},
    Pass{"opt_conditional_constants", plain<opt_conditional_constants>},
    Pass{"opt_dead_stores", plain<opt_dead_stores>},
    Pass{"opt_dead_components", plain<opt_dead_components>},
    Pass{"opt_parameters", plain<opt_parameters>},
    Pass{"opt_capabilities", plain<opt_capabilities>},
    Pass{"opt_compact_branches", plain<opt_compact_branches>},
};

bool lists(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

}  // namespace

std::span<const Pass> all_passes() { return passes; }

const Pass& find_pass(std::string_view name) {
  const auto* const found = std::ranges::find(passes, name, &Pass::name);
  if (found == passes.end()) throw ir::CompileError("there is no pass named '" + std::string(name) + "'");
  return *found;
}

PassRunner::PassRunner(ir::Module& module, const Options& options, Result& result)
    : module_(module), options_(options), result_(result), idle_since_(passes.size()) {}

bool PassRunner::operator()(std::string_view name) {
  const Pass& pass = find_pass(name);
  std::uint32_t& idle_since = idle_since_[&pass - passes.data()];
  if (idle_since == changes_ || lists(options_.disabled_passes, name) || passes_run_ == options_.pass_limit)
    return false;
  ++passes_run_;
  const bool progress = require(name, [&] { return pass.run(module_, options_); });
  if (!progress) idle_since = changes_;
  return progress;
}

bool PassRunner::require(std::string_view name, const std::function<bool()>& step) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = options_.record_passes ? Clock::now() : Clock::time_point();
  bool progress = false;
  try {
    progress = step();
    if (options_.record_passes)
      result_.passes.push_back(
          {std::string(name), std::chrono::duration<double>(Clock::now() - start).count(), progress});
    if (lists(options_.print_after, name) || lists(options_.print_after, "all"))
      result_.printed_ir += "; after " + std::string(name) + "\n" + ir::to_string(module_) + "\n";
    if (options_.verify_each_pass) ir::verify(module_);
  } catch (const ir::InvalidModule& error) {
    throw ir::InvalidModule(std::string(name) + ": " + error.what());
  }
  changes_ += progress;
  return progress;
}

}  // namespace hone::passes
