// How much code a module holds: the one count behind `hone report` and the benchmarks.
#pragma once

#include <cstdint>
#include <span>

namespace hone::spirv {

struct Statistics {
  // Function bodies reached from the entry points, a callee counted once per call. Labels and variables count;
  // OpFunction, its parameters, OpFunctionEnd and debug instructions do not.
  std::uint64_t instructions = 0;
  std::uint64_t loops = 0;  // counted in the same way
  std::uint64_t bytes = 0;
};

// Takes words in the host's order. Throws std::invalid_argument where they do not form instructions.
Statistics measure_module(std::span<const std::uint32_t> spirv);

}  // namespace hone::spirv
