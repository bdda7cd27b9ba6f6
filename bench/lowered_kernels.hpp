// Times the kernels of a type on the device, as they are and lowered.
#pragma once

#include <cstdio>
#include <ctime>

#include "base/files.hpp"
#include "bench/sources.hpp"
#include "hone/hone.hpp"
#include "runtime/device/compute.hpp"

namespace hone::bench {

using Numbers = std::vector<std::uint64_t>;

struct Variant {
  const char* step;
  bool is_lowered;
};

class KernelBench {
 public:
  // `type` names the folder of bench/ that has the kernels, and the lowering unless `lowerings` are given.
  KernelBench(runtime::Device& device, std::string type, Numbers (*make_operands)(std::size_t pairs),
              std::vector<std::string> lowerings = {})
      : device_(device),
        type_(std::move(type)),
        lowerings_(lowerings.empty() ? std::vector{type_} : std::move(lowerings)),
        invocations_(device.info().is_software ? 1U << 14 : 1U << 20),
        operands_(device, make_operands(invocations_)),
        results_(device, invocations_ * sizeof(std::uint64_t)) {}

  // Nanoseconds for a step, at best. The variants take turns, and must all give the same results.
  std::vector<double> measure(const std::vector<Variant>& variants) {
    std::vector<runtime::ComputePipeline> pipelines;
    Numbers expected;
    for (const Variant variant : variants) {
      const std::vector<std::uint32_t> spirv = build(variant);
      pipelines.emplace_back(
          device_, runtime::ComputeShader{.spirv = spirv,
                                          .bindings = {{.buffer = &operands_}, {.binding = 1, .buffer = &results_}},
                                          .push_constants = runtime::bytes_of(steps)});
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

  // A heading, and a row for each step: on the device's own `feature` if it has that, and lowered.
  void print_table(const char* feature, std::initializer_list<const char*> kernels) {
    std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);  // a run that is stopped keeps its rows
    std::printf("%s kernels on %s (%s), ns a step, best of %d\n\n%-26s %9s %9s %15s\n", type_.c_str(),
                device_.info().name.c_str(), device_.info().kind.c_str(), rounds, "kernel", "native", "lowered",
                "lowered/native");
    for (const char* step : kernels) {
      if (device_.has(feature)) {
        const std::vector<double> times = measure({{step, false}, {step, true}});
        std::printf("%-26s %9.3f %9.3f %15.2f\n", step, times[0], times[1], times[1] / times[0]);
      } else {
        std::printf("%-26s %9s %9.3f\n", step, "none", measure({{step, true}})[0]);
      }
    }
  }

 private:
  static constexpr std::uint32_t group_size = 64;
  static constexpr std::uint32_t steps = 64;
  static constexpr int rounds = 15;

  [[nodiscard]] std::vector<std::uint32_t> build(Variant variant) const {
    const std::string path = (source_folder() / "bench" / type_ / "kernels.comp").string();
    CompileOptions options;
    options.defines = {{"STEP", variant.step}};
    options.passthrough_is_error = true;
    if (variant.is_lowered) options.lower = lowerings_;
    CompileResult result = compile(base::read_file(path), path, options);
    if (!result.ok()) throw std::runtime_error(path + ": " + result.diagnostics.back().message);
    return std::move(result.spirv);
  }

  // A software device runs in this process, whose CPU time does not depend on what else the machine does.
  double time(runtime::ComputePipeline& pipeline) const {
    const std::clock_t start = std::clock();
    double seconds = pipeline.dispatch({.x = invocations_ / group_size});
    if (device_.info().is_software) seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    return seconds * 1e9 / invocations_ / steps;
  }

  runtime::Device& device_;
  std::string type_;
  std::vector<std::string> lowerings_;
  std::uint32_t invocations_;
  runtime::Buffer operands_;
  runtime::Buffer results_;
};

// The body of main().
inline int run_without_arguments(const char* program, int argument_count, void (*run)()) {
  if (argument_count > 1) {
    std::fprintf(stderr, "%s takes no arguments. HONE_DEVICE selects the device.\n", program);
    return 2;
  }
  try {
    run();
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", program, error.what());
    return 1;
  }
}

}  // namespace hone::bench
