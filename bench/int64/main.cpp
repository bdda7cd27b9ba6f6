// Times 64-bit kernels on the device: with its own Int64, lowered, and for division against shift-and-subtract.
#include <random>

#include "bench/lowered_kernels.hpp"

namespace {

using hone::bench::Numbers;

constexpr double wanted_speedup = 3;

// Full-length dividends, and divisors of every length.
Numbers make_operands(std::size_t pairs) {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): runs must repeat
  Numbers numbers;
  for (std::size_t i = 0; i < pairs; ++i)
    numbers.insert(numbers.end(), {random(), random() >> (2 + random() % 62) | 1});
  return numbers;
}

void run() {
  hone::bench::KernelBench bench(hone::runtime::Device::shared(), "int64", make_operands);
  bench.print_table("shaderInt64", {"hash", "multiply_modulo_constant", "multiply_modulo", "divide"});
  const std::vector<double> times = bench.measure({{"shift_and_subtract", true}, {"divide", true}});
  const double speedup = times[0] / times[1];
  std::printf("%-26s %9s %9.3f\n\nLowered division is %.1f times as fast as shift_and_subtract (target: %.0f, %s).\n",
              "shift_and_subtract", "", times[0], speedup, wanted_speedup,
              speedup >= wanted_speedup ? "met" : "MISSED");
}

}  // namespace

int main(int argument_count, char**) {
  return hone::bench::run_without_arguments("hone-bench-int64", argument_count, run);
}
