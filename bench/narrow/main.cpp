// Times kernels of 8- and 16-bit types on the device: with its own features, and lowered.
#include <random>

#include "bench/lowered_kernels.hpp"

namespace {

// Each 16 bits are a half from 1 to 2.
hone::bench::Numbers make_operands(std::size_t pairs) {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): runs must repeat
  hone::bench::Numbers numbers(2 * pairs);
  for (std::uint64_t& bits : numbers) bits = 0x3c003c003c003c00 | (random() & 0x03ff03ff03ff03ff);
  return numbers;
}

void run() {
  hone::bench::KernelBench(hone::runtime::Device::shared(), "narrow", make_operands,
                           {"float16", "int16", "int8", "storage16", "storage8"})
      .print_table("storageBuffer8BitAccess",
                   {"short_hash", "half_recurrence", "dequantize", "store_bytes", "store_vectors"});
}

}  // namespace

int main(int argument_count, char**) {
  return hone::bench::run_without_arguments("hone-bench-narrow", argument_count, run);
}
