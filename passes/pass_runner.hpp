// Runs passes by name, and does around each what the options ask: skip, time, verify, print.
#pragma once

#include <functional>
#include <vector>

#include "passes/passes.hpp"

namespace hone::passes {

struct Pass {
  std::string_view name;
  bool (*run)(ir::Module&, const Options&);
};

std::span<const Pass> all_passes();
// Throws ir::CompileError for an unknown name.
const Pass& find_pass(std::string_view name);

class PassRunner {
 public:
  PassRunner(ir::Module& module, const Options& options, Result& result);

  // Gives whether the pass made progress. It is skipped if nothing has changed since it last made none.
  bool operator()(std::string_view name);
  // For the steps that no option can turn off.
  bool require(std::string_view name, const std::function<bool()>& step);

 private:
  ir::Module& module_;
  const Options& options_;
  Result& result_;
  std::uint32_t passes_run_ = 0;
  std::uint32_t changes_ = 1;
  std::vector<std::uint32_t> idle_since_;  // for each pass, the value of changes_ when it last made no progress
};

}  // namespace hone::passes
