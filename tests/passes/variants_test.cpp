// Variants of an ubershader, which are made by copying only the code that their constants leave.
#include <array>
#include <thread>

#include "tests/passes/support.hpp"

namespace hone::test {
namespace {

// A feature in each kind of place that a branch can be. With RUN_TIME, the same features come from the buffer.
const char* const ubershader = R"(#version 450
layout(binding = 0) buffer Data { uint word[]; };
#ifdef RUN_TIME
#define FEATURES word[3]
#else
layout(constant_id = 0) const uint FEATURES = 0;
#endif
bool has(uint bit) { return (FEATURES >> bit & 1u) != 0u; }
uint early(uint v) {
  if (has(0)) return v * 3u;
  for (uint i = 0u; i < word[1]; ++i) { if (has(1)) return v + i + 7u; v += 11u; }
  return v;
}
void main() {
  uint a = word[0], b = 1u;
  if (has(2)) a = a * 1001u; else b = a + 5u;
  if (has(0) && a > 1u) b ^= 0x50u;
  switch (FEATURES & 7u) {
    case 1u: a += 100u;
    case 2u: if (a > 500u) break; a += 200u;
    case 3u: b += a; if (has(3)) break;
    default: b *= 2u;
  }
  for (uint i = 0u; i < word[1]; i += has(3) ? 2u : 1u) {
    if (has(1)) { b += i; continue; }
    if (has(2)) { if (i == 1u) break; a ^= b; }
    if (has(4)) break;
    a += early(b);
  }
  while (has(4)) { if (++b % 4u == 0u) break; }
  do { a += 3u; if (has(0)) break; } while (has(3) && a % 4u != 0u);
  word[0] = early(a);
  word[2] = b;
})";

Words unoptimized(std::vector<Define> defines = {}) {
  CompileOptions options;
  options.level = OptimizationLevel::none;
  options.defines = std::move(defines);
  return must_compile(ubershader, "ubershader.comp", options);
}

Options variant_for(std::uint32_t features, OptimizationLevel level = OptimizationLevel::performance) {
  return {.level = level, .specializations = {{0, std::uint64_t{features}}}};
}

TEST(Variants, ComputeWhatTheUbershaderDoes) {
  const Words at_run_time = unoptimized({{"RUN_TIME", "1"}});
  for (std::uint32_t features = 0; features < 32; ++features) {
    CompileOptions options;
    static_cast<Options&>(options) =
        variant_for(features, features % 3 ? OptimizationLevel::performance : OptimizationLevel::size);
    const Words data{7, 3, 0, features};
    EXPECT_EQ(run(must_compile(ubershader, "ubershader.comp", options), data), run(at_run_time, data)) << features;
  }
}

TEST(Variants, AreTheSameFromAParsedShaderOnAnyThread) {
  const Words input = unoptimized();
  const ParsedShader parsed(input);
  std::array<std::jthread, 4> threads;
  for (std::uint32_t first = 0; first < 4; ++first) {
    threads[first] = std::jthread([&, first] {
      for (std::uint32_t features = first; features < 32; features += 4) {
        Options options =
            variant_for(features, features & 4 ? OptimizationLevel::performance : OptimizationLevel::size);
        options.strip_debug = features & 8;
        options.strict_float = features & 16;
        const Result variant = parsed.optimize(options);
        EXPECT_EQ(variant.status, Status::success);
        EXPECT_EQ(variant.spirv, optimize(input, options).spirv) << features;
      }
    });
  }
}

TEST(Variants, NeverHoldTheCodeOfFeaturesThatAreOff) {
  const auto has_third_feature = [input = unoptimized()](std::uint32_t features) {
    Options options = variant_for(features);
    options.print_after = {"specialize"};
    const std::string printed = optimize(input, options).printed_ir;
    return printed.find(" 1001u") != std::string::npos;
  };
  EXPECT_TRUE(has_third_feature(4));
  EXPECT_FALSE(has_third_feature(3));
}

TEST(Variants, NameAConstantThatTheShaderLacks) {
  const Result result = ParsedShader(unoptimized()).optimize({.specializations = {{9, std::uint64_t{1}}}});
  ASSERT_EQ(result.status, Status::failed);
  EXPECT_EQ(result.diagnostics.at(0).message, "the module has no specialization constant with id 9");
}

}  // namespace
}  // namespace hone::test
