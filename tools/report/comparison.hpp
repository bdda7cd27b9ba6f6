// Two sets of SPIR-V modules compared, as Mesa's shader-db compares two runs.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "spirv/statistics.hpp"
#include "tools/report/machine_code.hpp"

namespace hone::tools {

using spirv::Statistics;

struct ShaderPair {
  std::string name;
  Statistics before;
  Statistics after;
  std::string before_path;
  std::string after_path;
};

struct Metric {
  std::string_view name;
  std::uint64_t Statistics::* member;
  // Unrolling trades instructions for loops, so counts on either side of it do not compare.
  bool needs_equal_loops = false;
};

inline constexpr std::array<Metric, 3> metrics = {
    {{"instructions", &Statistics::instructions, true}, {"bytes", &Statistics::bytes}, {"loops", &Statistics::loops}}};

struct Summary {
  Metric metric;
  std::size_t compared = 0;
  std::uint64_t before = 0;
  std::uint64_t after = 0;
  std::uint64_t affected_before = 0;  // in the shaders that changed
  std::uint64_t affected_after = 0;
  std::size_t helped = 0;
  std::size_t hurt = 0;
  double mean_ratio = 1;          // geometric, over the shaders that have some on both sides
  std::vector<ShaderPair> worst;  // hurt, the largest ratio first
};

struct Comparison {
  std::string before_path;
  std::string after_path;
  std::vector<ShaderPair> shaders;
  std::vector<std::string> only_before;
  std::vector<std::string> only_after;
  std::vector<std::string> errors;  // one for each file that could not be measured
  std::vector<Summary> summaries;   // one for each metric
  std::optional<DeviceComparison> device;
};

// Takes two files, or two folders, whose *.spv files pair up by their relative paths.
Comparison compare(const std::string& before, const std::string& after, std::size_t worst_kept);
// Takes a folder of the layer's dumps, in which each HASH.in.spv pairs up with HASH.out.spv.
Comparison compare_dumps(const std::string& folder, std::size_t worst_kept);

std::string format_text(const Comparison& comparison);
std::string format_json(const Comparison& comparison);
std::string format_html(const Comparison& comparison);

}  // namespace hone::tools
