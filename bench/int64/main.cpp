// Times 64-bit kernels on the device: with its own Int64, lowered, and for division against shift-and-subtract.
#include <cstdio>
#include <ctime>
#include <random>

#include "base/files.hpp"
#include "bench/sources.hpp"
#include "hone/hone.hpp"
#include "runtime/device/compute.hpp"

namespace {

using hone::runtime::Buffer;
using hone::runtime::ComputePipeline;
using hone::runtime::Device;
using Numbers = std::vector<std::uint64_t>;

constexpr std::uint32_t group_size = 64;
constexpr std::uint32_t steps = 64;
constexpr int rounds = 15;
constexpr double wanted_speedup = 3;

struct Variant {
  const char* step;
  bool is_lowered;
};

std::vector<std::uint32_t> build(Variant variant) {
  const std::string path = (hone::bench::source_folder() / "bench/int64/kernels.comp").string();
  hone::CompileOptions options;
  options.defines = {{"STEP", variant.step}};
  options.passthrough_is_error = true;
  if (variant.is_lowered) options.lower = {"int64"};
  hone::CompileResult result = hone::compile(hone::base::read_file(path), path, options);
  if (!result.ok()) throw std::runtime_error(path + ": " + result.diagnostics.back().message);
  return std::move(result.spirv);
}

// Full-length dividends, and divisors of every length.
Numbers make_operands(std::size_t pairs) {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): runs must repeat
  Numbers numbers;
  for (std::size_t i = 0; i < pairs; ++i)
    numbers.insert(numbers.end(), {random(), random() >> (2 + random() % 62) | 1});
  return numbers;
}

class Bench {
 public:
  explicit Bench(Device& device)
      : device_(device),
        invocations_(device.info().is_software ? 1U << 14 : 1U << 20),
        operands_(device, make_operands(invocations_)),
        results_(device, invocations_ * sizeof(std::uint64_t)) {}

  // Nanoseconds for a step, at best. The variants take turns, and must all give the same results.
  std::vector<double> measure(const std::vector<Variant>& variants) {
    std::vector<ComputePipeline> pipelines;
    Numbers expected;
    for (const Variant variant : variants) {
      const std::vector<std::uint32_t> spirv = build(variant);
      pipelines.emplace_back(device_, hone::runtime::ComputeShader{
                                          .spirv = spirv,
                                          .bindings = {{.buffer = &operands_}, {.binding = 1, .buffer = &results_}},
                                          .push_constants = hone::runtime::bytes_of(steps)});
      std::ranges::fill(results_.bytes(), std::byte{0});
      time(pipelines.back());
      if (expected.empty()) expected = results_.read<std::uint64_t>();
      if (results_.read<std::uint64_t>() != expected)
        throw std::runtime_error(std::string(variant.step) + " gives other results than its peer");
    }
    std::vector<double> best(variants.size(), 1e30);
    for (int round = 0; round < rounds; ++round)
      for (std::size_t i = 0; i < best.size(); ++i) best[i] = std::min(best[i], time(pipelines[i]));
    return best;
  }

 private:
  // A software device runs in this process, whose CPU time does not depend on what else the machine does.
  double time(ComputePipeline& pipeline) const {
    const std::clock_t start = std::clock();
    double seconds = pipeline.dispatch({.x = invocations_ / group_size});
    if (device_.info().is_software) seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    return seconds * 1e9 / invocations_ / steps;
  }

  Device& device_;
  std::uint32_t invocations_;
  Buffer operands_;
  Buffer results_;
};

int run() {
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);  // a run that is stopped keeps its rows
  Device& device = Device::shared();
  const bool has_int64 = device.has("shaderInt64");
  std::printf("Int64 kernels on %s (%s), ns a step, best of %d\n\n%-26s %9s %9s %15s\n", device.info().name.c_str(),
              device.info().kind.c_str(), rounds, "kernel", "native", "lowered", "lowered/native");
  Bench bench(device);
  for (const char* step : {"hash", "multiply_modulo_constant", "multiply_modulo", "divide"}) {
    if (has_int64) {
      const std::vector<double> times = bench.measure({{step, false}, {step, true}});
      std::printf("%-26s %9.3f %9.3f %15.2f\n", step, times[0], times[1], times[1] / times[0]);
    } else {
      std::printf("%-26s %9s %9.3f\n", step, "none", bench.measure({{step, true}})[0]);
    }
  }
  const std::vector<double> times = bench.measure({{"shift_and_subtract", true}, {"divide", true}});
  const double speedup = times[0] / times[1];
  std::printf("%-26s %9s %9.3f\n\nLowered division is %.1f times as fast as shift_and_subtract (target: %.0f, %s).\n",
              "shift_and_subtract", "", times[0], speedup, wanted_speedup,
              speedup >= wanted_speedup ? "met" : "MISSED");
  return 0;
}

}  // namespace

int main(int argument_count, char**) {
  if (argument_count > 1) {
    std::fputs("hone-bench-int64 takes no arguments. HONE_DEVICE selects the device.\n", stderr);
    return 2;
  }
  try {
    return run();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "hone-bench-int64: %s\n", error.what());
    return 1;
  }
}
