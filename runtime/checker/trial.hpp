// Looks for data on which a shader's result is well defined and reaches much of its code, and compares the two
// versions on that data.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "runtime/checker/freedom.hpp"

namespace hone::checker {

// Values that differ by more than they may.
struct Finding {
  Data data;
  Outputs expected;
  Outputs actual;
  std::vector<Difference> differences;
  std::vector<double> tolerances;  // for each of them
  std::size_t written = 0;
};

struct TrialResult {
  std::optional<Finding> finding;
  std::size_t judged_sets = 0;  // of data on which both gave the same
  std::string obstacle;         // why there are none
};

struct TrialSettings {
  std::uint64_t seed = 0;
  // Called before a version runs, since the process may not survive that.
  std::function<void(Rig::Version)> announce;
};

// Adds the coverage of the judged sets to `reached`, which has `bit_count` bits.
TrialResult run_trial(const Scene& scene, Rig& rig, const TrialSettings& settings, std::uint32_t bit_count,
                      std::vector<std::uint32_t>& reached);

// Those that are set among the first `count`.
[[nodiscard]] std::uint32_t count_bits(std::span<const std::uint32_t> words, std::uint32_t count);

}  // namespace hone::checker
