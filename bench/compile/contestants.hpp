// Hone and spirv-opt's library behind one interface, validation off in both.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "hone/core.hpp"
#include "spirv/binary.hpp"

namespace hone::bench {

using spirv::Words;

enum Tool { hone_tool, peer_tool };
inline constexpr std::array<Tool, 2> both_tools = {hone_tool, peer_tool};
inline constexpr std::array<const char*, 2> tool_names = {"hone", "spirv-opt"};

struct Attempt {
  std::optional<Words> output;  // a module that was passed through counts as a failure
  double cpu_seconds = 0;       // without the time that spirv-opt takes to set up its passes
};

// For size, Hone runs with --strip-unused-interface and --strip-debug.
Attempt optimize_with(Tool tool, const Words& input, OptimizationLevel level);

// spirv-opt sets one specialization constant, freezes all, and runs -O.
Attempt specialize_with_peer(const Words& input, std::uint32_t id, std::uint32_t value);

// spirv-opt's --strip-debug and --strip-nonsemantic.
std::optional<Words> without_debug_information(const Words& input);

// As spirv-opt's --target-env spells it.
std::string target_environment(const Words& input);

std::string peer_version();

}  // namespace hone::bench
