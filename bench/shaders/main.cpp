// Run time on the device of the scripts in shaders/bench, or in the folder given: as written, after spirv-opt -O and
// after Hone's -O. The last command of a script is the one that is timed.
#include <algorithm>
#include <cstdio>

#include "base/files.hpp"
#include "bench/compile/contestants.hpp"
#include "bench/sources.hpp"
#include "runtime/script/execute/execute.hpp"
#include "runtime/script/parse/parse.hpp"
#include "runtime/script/shaders.hpp"
#include "tools/cli/arguments.hpp"

namespace hone::bench {
namespace {

struct Effort {
  std::size_t rounds = 7;
  std::size_t repeats = 5;  // in each round
};

// For a slow device. The spread then says nothing.
constexpr Effort quick{3, 1};

using Modules = std::vector<script::Module>;

Modules modules_of(const script::Script& test, const std::string& path, std::optional<Tool> tool) {
  Modules modules;
  for (const script::Shader& shader : test.shaders) {
    Words spirv = script::translate(shader, path);
    if (tool) spirv = optimize_with(*tool, spirv, OptimizationLevel::performance).output.value();
    modules.push_back({std::move(spirv)});
  }
  return modules;
}

std::optional<std::string> first_missing(const Modules& modules) {
  for (const script::Module& module : modules) {
    if (auto missing = runtime::Device::shared().missing_for(module.spirv)) return missing;
  }
  return std::nullopt;
}

// The median of the repeats of the last run, by the device's timestamps.
double milliseconds_to_run(const script::Script& repeated, const Modules& modules, std::size_t repeats) {
  std::vector<double> seconds;
  if (const auto failure = script::execute(repeated, modules, runtime::Device::shared(), {}, &seconds))
    throw std::runtime_error("the script fails at line " + std::to_string(failure->line));
  if (seconds.size() <= repeats) throw std::runtime_error("the script's last command is no dispatch or draw");
  const std::span last = std::span(seconds).last(repeats);
  std::ranges::sort(last);
  return 1e3 * last[repeats / 2];
}

void measure(const std::string& folder, const std::string& name, Effort effort) {
  const auto [rounds, repeats] = effort;
  const std::string path = folder + "/" + name;
  script::Script test = script::parse_file(path);
  if (test.commands.empty()) throw std::runtime_error(path + " has no command to time");
  test.commands.insert(test.commands.end(), repeats, script::Command(test.commands.back()));
  const std::array versions{modules_of(test, path, {}), modules_of(test, path, peer_tool),
                            modules_of(test, path, hone_tool)};
  if (const auto missing = first_missing(versions[0])) {
    std::printf("  %-22s  skipped: the device lacks %s\n", name.c_str(), missing->c_str());
    return;
  }
  std::vector times(versions.size(), std::vector<double>(rounds));
  for (std::size_t round = 0; round < rounds; ++round)
    for (std::size_t i = 0; i < versions.size(); ++i) times[i][round] = milliseconds_to_run(test, versions[i], repeats);

  std::printf("  %-22s", name.c_str());
  for (auto& samples : times) {
    std::ranges::sort(samples);
    std::printf("  %7.3f +-%5.3f", samples[rounds / 2], (samples[rounds - 2] - samples[1]) / 2);
  }
  std::printf("  %9.2f  %9.2f\n", times[2][rounds / 2] / times[0][rounds / 2],
              times[2][rounds / 2] / times[1][rounds / 2]);
  std::fflush(stdout);
}

}  // namespace
}  // namespace hone::bench

int main(int argc, char** argv) {
  return hone::tools::run_program("hone-bench-shaders", [&] {
    std::string folder = (hone::bench::source_folder() / "shaders/bench").string();
    bool is_quick = false;
    const std::vector<std::string> words(argv + 1, argv + argc);
    for (hone::tools::Arguments arguments(words); !arguments.empty();) {
      if (!arguments.flag("--quick", is_quick)) folder = arguments.operand();
    }
    const hone::bench::Effort effort = is_quick ? hone::bench::quick : hone::bench::Effort();
    std::printf(
        "Milliseconds per dispatch or draw on %s, by its timestamps: median, and half the range without the extremes\n",
        hone::runtime::Device::shared().info().name.c_str());
    std::printf("  %-22s  %15s  %15s  %15s  %9s  %9s\n", "", "original", "spirv-opt", "Hone", "/original",
                "/spirv-opt");
    for (const std::string& name : hone::base::list_files(folder)) hone::bench::measure(folder, name, effort);
    return 0;
  });
}
