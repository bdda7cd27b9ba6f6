// Run time on the device of the scripts in shaders/bench, or in the folder given: as written, after spirv-opt -O and
// after Hone's -O. The last command of a script is the one that is timed.
#include <algorithm>
#include <chrono>
#include <cstdio>

#include "base/files.hpp"
#include "bench/compile/contestants.hpp"
#include "runtime/script/execute/execute.hpp"
#include "runtime/script/parse/parse.hpp"
#include "runtime/script/shaders.hpp"
#include "tools/cli/arguments.hpp"

namespace hone::bench {
namespace {

constexpr std::size_t rounds = 7;
constexpr std::size_t repeats = 8;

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

double seconds_to_run(const script::Script& test, const Modules& modules) {
  const auto start = std::chrono::steady_clock::now();
  if (const auto failure = script::execute(test, modules, runtime::Device::shared(), {}))
    throw std::runtime_error("the script fails at line " + std::to_string(failure->line));
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Setting up and compiling cost the same in a run with more repeats, so the difference leaves them out.
void measure(const std::string& folder, const std::string& name) {
  const std::string path = folder + "/" + name;
  const script::Script once = script::parse_file(path);
  if (once.commands.empty()) throw std::runtime_error(path + " has no command to time");
  script::Script repeated = once;
  repeated.commands.insert(repeated.commands.end(), repeats, once.commands.back());
  const std::array versions{modules_of(once, path, {}), modules_of(once, path, peer_tool),
                            modules_of(once, path, hone_tool)};
  std::array<std::array<double, rounds>, 3> times{};
  for (const Modules& modules : versions) seconds_to_run(once, modules);
  for (std::size_t round = 0; round < rounds; ++round)
    for (std::size_t i = 0; i < versions.size(); ++i)
      times[i][round] = (seconds_to_run(repeated, versions[i]) - seconds_to_run(once, versions[i])) * 1e3 / repeats;

  std::printf("  %-22s", name.c_str());
  for (auto& samples : times) {
    std::ranges::sort(samples);
    std::printf("  %7.2f +-%5.2f", samples[rounds / 2], (samples[rounds - 2] - samples[1]) / 2);
  }
  std::printf("  %9.2f  %9.2f\n", times[2][rounds / 2] / times[0][rounds / 2],
              times[2][rounds / 2] / times[1][rounds / 2]);
}

}  // namespace
}  // namespace hone::bench

int main(int argc, char** argv) {
  return hone::tools::run_program("hone-bench-shaders", [&] {
    const std::string folder = argc > 1 ? argv[1] : HONE_SOURCE_DIR "/shaders/bench";
    std::printf("Milliseconds per dispatch or draw on %s: median, and half the range without the extremes\n",
                hone::runtime::Device::shared().info().name.c_str());
    std::printf("  %-22s  %15s  %15s  %15s  %9s  %9s\n", "", "original", "spirv-opt", "Hone", "/original",
                "/spirv-opt");
    for (const std::string& name : hone::base::list_files(folder)) hone::bench::measure(folder, name);
    return 0;
  });
}
