// How compile time grows with the size of a shader.

#include <algorithm>
#include <array>
#include <cstdio>
#include <stdexcept>

#include "base/files.hpp"
#include "base/text.hpp"
#include "bench/compile/benchmarks.hpp"
#include "bench/compile/contestants.hpp"
#include "bench/compile/process.hpp"

namespace hone::bench {
namespace {

constexpr std::array<unsigned, 2> sizes = {200, 2000};
constexpr unsigned hone_cpu_limit = 120;
constexpr int hone_runs = 5;

// Run without arguments, a generator lists its shapes, each as the first word of an indented line.
std::vector<std::string> list_shapes(const std::string& generator, const std::string& log) {
  run_command({generator}, log);
  std::vector<std::string> shapes;
  for (const std::string& line : base::split(base::read_file(log), '\n')) {
    const std::vector<std::string> words = base::split(line, ' ');
    if (line.starts_with("  ") && !words.empty()) shapes.push_back(words[0]);
  }
  if (shapes.empty()) throw std::runtime_error("'" + generator + "' lists no shapes");
  return shapes;
}

IsolatedRun best_run(Tool tool, const Words& input, unsigned cpu_limit) {
  const auto work = [&] { return optimize_with(tool, input, OptimizationLevel::performance).output.has_value(); };
  IsolatedRun best = run_isolated(work, cpu_limit);
  for (int run = 1; tool == hone_tool && best.succeeded && run < hone_runs; ++run) {
    const IsolatedRun next = run_isolated(work, cpu_limit);
    if (next.succeeded && next.cpu_seconds < best.cpu_seconds) best = next;
  }
  return best;
}

bool print_row(const std::string& shape, Tool tool, const std::array<Words, 2>& inputs, unsigned cpu_limit) {
  std::printf("  %-10s %-10s", shape.c_str(), tool_names[tool]);
  std::array<IsolatedRun, 2> runs;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    runs[i] = best_run(tool, inputs[i], cpu_limit);
    if (!runs[i].succeeded) {
      std::printf("   failed, or took over %u s, at N=%u\n", cpu_limit, sizes[i]);
      return false;
    }
    std::printf(" %11.2f", runs[i].cpu_seconds * 1e3);
  }
  std::printf(" %7.1f %11.1f", runs[1].cpu_seconds / runs[0].cpu_seconds, runs[1].megabytes);
  if (tool == hone_tool) {
    const auto output_size = [](const Words& input) { return static_cast<double>(optimize(input).spirv.size()); };
    std::printf(" %13.1f", output_size(inputs[1]) / output_size(inputs[0]));
  }
  std::printf("\n");
  return true;
}

}  // namespace

bool bench_scaling(const std::string& generator, const Settings& settings) {
  const ScratchFolder scratch;

  std::printf("\nScaling at -O, validation off; each run in a new process, Hone's the best of %d\n", hone_runs);
  std::printf("  %-21s %11s %11s %7s %11s %13s\n", "", "N=200, ms", "N=2000, ms", "ratio", "N=2000, MB",
              "output ratio");
  bool succeeded = true;
  for (const std::string& shape : list_shapes(generator, scratch / "shapes")) {
    const std::array inputs = {generate_shader(generator, shape, sizes[0]),
                               generate_shader(generator, shape, sizes[1])};
    succeeded &= print_row(shape, hone_tool, inputs, hone_cpu_limit);
    if (settings.peer_cpu_limit != 0) print_row(shape, peer_tool, inputs, settings.peer_cpu_limit);
  }
  return succeeded;
}

}  // namespace hone::bench
