// What one variant of an ubershader costs, as the ubershader grows around the same two features.

#include <algorithm>
#include <cstdio>
#include <limits>
#include <stdexcept>

#include "bench/compile/benchmarks.hpp"
#include "bench/compile/contestants.hpp"
#include "bench/compile/process.hpp"

namespace hone::bench {
namespace {

constexpr unsigned feature_counts[] = {50, 500};
constexpr int hone_runs = 20;
constexpr int peer_runs = 2;
// The generator's first constant has a bit for each of the first eight features.
constexpr std::uint32_t two_features = 0b101;

bool print_row(const Words& ubershader, unsigned features) {
  const Options options{.specializations = {{0, std::uint64_t{two_features}}}, .specialize_all = true};
  const ParsedShader parsed(ubershader);
  Result variant;
  const auto time_hone = [&] { return cpu_seconds_of([&] { variant = parsed.optimize(options); }); };
  const double first = time_hone();
  double later = first;
  for (int run = 0; run < hone_runs; ++run) later = std::min(later, time_hone());

  Attempt peer{.cpu_seconds = std::numeric_limits<double>::infinity()};
  for (int run = 0; run < peer_runs; ++run)
    if (Attempt next = specialize_with_peer(ubershader, 0, two_features); next.cpu_seconds < peer.cpu_seconds)
      peer = std::move(next);
  if (!peer.output) throw std::runtime_error("spirv-opt made no variant");
  std::printf("  %8u %10.2f %10.2f %14.1f %7.0f %11zu %16zu\n", features, first * 1e3, later * 1e3,
              peer.cpu_seconds * 1e3, peer.cpu_seconds / later, spirv::as_bytes(variant.spirv).size(),
              spirv::as_bytes(*peer.output).size());
  return variant.status == Status::success;
}

}  // namespace

bool bench_variants(const std::string& generator) {
  std::printf(
      "\nA variant with two features, of an ubershader that was optimized once; spirv-opt freezes and runs -O\n");
  std::printf("  %8s %10s %10s %14s %7s %11s %16s\n", "Features", "First, ms", "Later, ms", "spirv-opt, ms", "ratio",
              "Hone, bytes", "spirv-opt, bytes");
  bool succeeded = true;
  for (const unsigned features : feature_counts)
    succeeded &= print_row(optimize(generate_shader(generator, "ubershader", features)).spirv, features);
  return succeeded;
}

}  // namespace hone::bench
