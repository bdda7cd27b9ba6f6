// Both optimizers on each shader in turn, in one process.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <utility>

#include "base/files.hpp"
#include "bench/compile/benchmarks.hpp"
#include "bench/compile/contestants.hpp"
#include "bench/compile/process.hpp"
#include "spirv/statistics.hpp"
#include "tools/cli/terminal.hpp"
#include "validate/validator.hpp"

namespace hone::bench {
namespace {

using spirv::Statistics;

constexpr std::size_t shaders_weighed = 3;
constexpr unsigned weighing_cpu_limit = 600;

struct Measurement {
  bool started = false;
  bool succeeded = false;
  double cpu_seconds = 0;
  Statistics output;
};

struct Pair {
  const Shader* shader = nullptr;
  Measurement hone;
  Measurement peer;
};

void measure(Tool tool, const Shader& shader, const Words& input, OptimizationLevel level, const Settings& settings,
             Measurement& measurement) {
  const Attempt attempt = optimize_with(tool, input, level);
  if (!attempt.output || validation::validate(*attempt.output, std::nullopt)) return;
  measurement = {true, true, attempt.cpu_seconds, spirv::measure_module(*attempt.output)};
  if (settings.keep_folder.empty()) return;
  const std::filesystem::path path = settings.keep_folder + "/" + tool_names[tool] +
                                     (level == OptimizationLevel::size ? "-Os/" : "-O/") + shader.name +
                                     (shader.name.ends_with(".spv") ? "" : ".spv");
  std::filesystem::create_directories(path.parent_path());
  base::write_output(path.string(), spirv::as_bytes(*attempt.output));
}

// The work is done by one child, and after a crash by another that goes on from there.
std::vector<Pair> measure_all(const std::vector<Shader>& shaders, OptimizationLevel level, const Settings& settings) {
  const SharedArray<std::array<Measurement, 2>> results(shaders.size());
  const auto work = [&] {
    tools::ProgressLine progress(shaders.size());
    for (std::size_t i = 0; i < shaders.size(); ++i) {
      progress.advance(shaders[i].name);
      std::optional<Words> input;
      for (const Tool tool : both_tools) {
        if (std::exchange(results[i][tool].started, true)) continue;
        if (!input && level == OptimizationLevel::size) input = without_debug_information(shaders[i].spirv);
        measure(tool, shaders[i], input ? *input : shaders[i].spirv, level, settings, results[i][tool]);
      }
    }
  };
  while (!results.back()[peer_tool].started) run_in_child(work);
  std::vector<Pair> pairs(shaders.size());
  for (std::size_t i = 0; i < shaders.size(); ++i)
    pairs[i] = {&shaders[i], results[i][hone_tool], results[i][peer_tool]};
  return pairs;
}

// Keeps the shaders that both tools handled, and returns whether Hone handled all.
bool drop_failures(std::vector<Pair>& pairs) {
  bool hone_succeeded = true;
  for (const Pair& pair : pairs) {
    if (!pair.hone.succeeded) std::printf("  HONE FAILED on %s\n", pair.shader->name.c_str());
    if (!pair.peer.succeeded)
      std::printf("  left out, as spirv-opt failed or broke it: %s\n", pair.shader->name.c_str());
    hone_succeeded &= pair.hone.succeeded;
  }
  std::erase_if(pairs, [](const Pair& pair) { return !pair.hone.succeeded || !pair.peer.succeeded; });
  return hone_succeeded;
}

using Metric = double (*)(const Measurement&);
double microseconds(const Measurement& measurement) { return measurement.cpu_seconds * 1e6; }
double instructions(const Measurement& measurement) { return static_cast<double>(measurement.output.instructions); }
double bytes(const Measurement& measurement) { return static_cast<double>(measurement.output.bytes); }

double ratio(const Pair& pair, Metric metric) {
  return std::max(metric(pair.hone), 1.0) / std::max(metric(pair.peer), 1.0);
}

struct Totals {
  double hone = 0;
  double peer = 0;
  double mean_ratio = 0;  // geometric
};

Totals sum(const std::vector<Pair>& pairs, Metric metric) {
  Totals totals;
  double logarithms = 0;
  for (const Pair& pair : pairs) {
    totals.hone += metric(pair.hone);
    totals.peer += metric(pair.peer);
    logarithms += std::log(ratio(pair, metric));
  }
  totals.mean_ratio = std::exp(logarithms / static_cast<double>(pairs.size()));
  return totals;
}

void print_worst(const char* unit, std::vector<Pair> pairs, Metric metric, const Settings& settings) {
  std::ranges::stable_sort(pairs, std::greater(), [&](const Pair& pair) { return ratio(pair, metric); });
  pairs.resize(std::min(pairs.size(), settings.worst_shown));
  if (!pairs.empty()) std::printf("  Worst in %s (ratio, Hone, spirv-opt):\n", unit);
  for (const Pair& pair : pairs) {
    std::printf("    %6.3f %9.0f %9.0f  %s\n", ratio(pair, metric), metric(pair.hone), metric(pair.peer),
                pair.shader->name.c_str());
  }
}

void print_heading() { std::printf("  %-34s %12s %12s\n", "", "Hone", "spirv-opt"); }

void print_amounts(const char* label, const Totals& totals) {
  std::printf("  %-34s %12.0f %12.0f   %.3f in total, %.3f as a geometric mean\n", label, totals.hone, totals.peer,
              totals.hone / totals.peer, totals.mean_ratio);
}

void print_times(const std::vector<Pair>& pairs) {
  const Totals time = sum(pairs, microseconds);
  std::printf("  %-34s %12.3f %12.3f   %.1f times as fast; %.1f as a geometric mean\n", "CPU time, s", time.hone / 1e6,
              time.peer / 1e6, time.peer / time.hone, 1 / time.mean_ratio);
}

bool print_whole_process(const std::vector<Pair>& pairs) {
  const ScratchFolder scratch;
  std::vector<std::string> command = {HONE_PROGRAM,        "compile",   "-j1",
                                      "--skip-validation", "--out-dir", scratch / "out"};
  for (const Pair& pair : pairs) {
    command.push_back(scratch / (std::to_string(command.size()) + ".spv"));
    base::write_output(command.back(), spirv::as_bytes(pair.shader->spirv));
  }
  const Cost cost = run_command(command);
  const double peer = sum(pairs, microseconds).peer / 1e6;
  std::printf("  %-34s %12.3f %12.3f   %.1f times as fast; %.3f s by the clock\n", "Hone as a whole process, CPU s",
              cost.cpu_seconds, peer, peer / cost.cpu_seconds, cost.wall_seconds);
  if (!cost.succeeded) std::printf("  HONE FAILED as a process\n");
  return cost.succeeded;
}

// Memory peaks where spirv-opt works longest.
void print_peak_memory(std::vector<Pair> pairs) {
  std::ranges::sort(pairs, std::greater(), [](const Pair& pair) { return pair.peer.cpu_seconds; });
  pairs.resize(std::min(pairs.size(), shaders_weighed));
  std::array<double, 2> peaks{};
  for (const Pair& pair : pairs) {
    for (const Tool tool : both_tools) {
      const auto work = [&] {
        return optimize_with(tool, pair.shader->spirv, OptimizationLevel::performance).output.has_value();
      };
      peaks[tool] = std::max(peaks[tool], run_isolated(work, weighing_cpu_limit).megabytes);
    }
  }
  std::printf("  %-34s %12.1f %12.1f   growth of the resident size, on the %zu slowest shaders\n", "Peak memory, MB",
              peaks[hone_tool], peaks[peer_tool], pairs.size());
}

void print_instructions(std::vector<Pair> pairs, const Settings& settings) {
  const auto count_if = [&](auto test) { return static_cast<std::size_t>(std::ranges::count_if(pairs, test)); };
  const std::size_t more_loops =
      count_if([](const Pair& pair) { return pair.hone.output.loops > pair.peer.output.loops; });
  const std::size_t left_out =
      std::erase_if(pairs, [](const Pair& pair) { return pair.hone.output.loops != pair.peer.output.loops; });
  if (!pairs.empty()) print_amounts("Instructions", sum(pairs, instructions));
  std::printf("    over %zu shaders, %zu of them above 1.15; left out: %zu where Hone leaves more loops, %zu fewer\n",
              pairs.size(), count_if([](const Pair& pair) { return ratio(pair, instructions) > 1.15; }), more_loops,
              left_out - more_loops);
  print_worst("instructions", std::move(pairs), instructions, settings);
}

}  // namespace

bool bench_speed(const std::vector<Shader>& shaders, const Settings& settings) {
  std::printf("\n-O, validation off\n");
  std::vector<Pair> pairs = measure_all(shaders, OptimizationLevel::performance, settings);
  bool succeeded = drop_failures(pairs);
  if (pairs.empty()) return succeeded;
  print_heading();
  print_times(pairs);
  succeeded &= print_whole_process(pairs);
  print_peak_memory(pairs);
  print_instructions(pairs, settings);
  print_worst("microseconds", pairs, microseconds, settings);
  return succeeded;
}

bool bench_size(const std::vector<Shader>& shaders, const Settings& settings) {
  std::printf("\n-Os (Hone with --strip-unused-interface), debug information stripped, validation off\n");
  std::vector<Pair> pairs = measure_all(shaders, OptimizationLevel::size, settings);
  const bool succeeded = drop_failures(pairs);
  if (pairs.empty()) return succeeded;
  print_heading();
  print_times(pairs);
  print_amounts("Bytes", sum(pairs, bytes));
  print_worst("bytes", pairs, bytes, settings);
  return succeeded;
}

}  // namespace hone::bench
