// What the benchmarks add to base/measurement.hpp.
#pragma once

#include "base/measurement.hpp"

namespace hone::bench {

using base::Cost;
using base::cpu_seconds_of;
using base::IsolatedRun;
using base::run_command;
using base::run_in_child;
using base::run_isolated;
using base::ScratchFolder;
using base::SharedArray;

void print_comparison(const char* peer_name, std::size_t shaders, const Cost& hone, const Cost& peer);

// The cost of the commands that `work` runs. They find no resident helper, and the CPU time counts any that they start.
Cost cost_with_helpers(const std::function<bool()>& work);

}  // namespace hone::bench
