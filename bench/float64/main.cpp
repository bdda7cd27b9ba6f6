// Times kernels of doubles on the device: with its own Float64, and lowered.
#include <bit>
#include <random>

#include "bench/lowered_kernels.hpp"

namespace {

// From 1 to 2.
hone::bench::Numbers make_operands(std::size_t pairs) {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): runs must repeat
  hone::bench::Numbers numbers(2 * pairs);
  for (std::uint64_t& bits : numbers) bits = std::bit_cast<std::uint64_t>(1.0) | random() >> 12;
  return numbers;
}

void run() {
  hone::bench::KernelBench(hone::runtime::Device::shared(), "float64", make_operands)
      .print_table("shaderFloat64", {"add", "multiply", "divide", "square_root", "logistic_map"});
}

}  // namespace

int main(int argument_count, char**) {
  return hone::bench::run_without_arguments("hone-bench-float64", argument_count, run);
}
