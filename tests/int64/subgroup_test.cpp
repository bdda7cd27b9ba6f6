// Subgroup operations against C++, with some invocations inactive.
#include <random>

#include "tests/int64/support.hpp"

namespace hone::test {
namespace {

constexpr std::uint32_t subgroup_count = 2000;
constexpr std::size_t slots = 8;  // for each invocation: whether it is active, its value, then results

struct Subgroups {
  std::uint32_t size = runtime::Device::shared().info().subgroup_size;
  std::vector<U64> words;
  std::string more_extensions;
  bool specializes_four = false;  // GLSL cannot give a cluster size as a specialization constant

  // Values often agree in their upper parts, where an order is decided late.
  explicit Subgroups(bool all_active) : words(std::size_t{subgroup_count} * size * slots) {
    std::mt19937_64 random(3);  // NOLINT(bugprone-random-generator-seed): runs must repeat
    U64 shared = 0;
    for (std::size_t i = 0; i < words.size() / slots; ++i) {
      if (i % size == 0) shared = random();
      words[i * slots] = all_active || random() % 4;
      words[i * slots + 1] = i / size % 8 ? shared ^ (random() % 3 << 16 * (random() % 4) << i / size % 15) : random();
      if (i / size % 16 == 1) words[i * slots + 1] = shared;
    }
  }
  [[nodiscard]] bool is_active(std::size_t i) const { return words[i * slots] != 0; }
  [[nodiscard]] U64 value(std::size_t i) const { return words[i * slots + 1]; }

  // `expected(invocation)` gives the values of the GLSL `expressions` of x.
  template <class Expected>
  void check(const std::vector<std::string>& expressions, Expected expected) const {
    std::string source = more_extensions;
    for (const std::string name : {"arithmetic", "ballot", "clustered", "quad", "shuffle", "shuffle_relative", "vote"})
      source += "#extension GL_KHR_shader_subgroup_" + name + " : require\n";
    source += "#extension GL_EXT_shader_subgroup_extended_types_int64 : require\nlayout(local_size_x = " +
              std::to_string(size) + R"() in;
      layout(binding = 0) buffer Data { uint64_t data[][8]; };
      void main() {
        uint lane = gl_SubgroupInvocationID, i = gl_WorkGroupID.x * gl_SubgroupSize + lane;
        uint64_t x = data[i][1];
        if (data[i][0] != 0) {)";
    for (std::size_t i = 0; i < expressions.size(); ++i)
      source += "data[i][" + std::to_string(2 + i) + "] = uint64_t(" + expressions[i] + ");\n";
    source = glsl(source + "}}");
    if (specializes_four) {
      source = text_of(unlowered(source));
      source.insert(source.find("Constant %uint 4\n"), "Spec");
      // Where subgroups have four invocations, gl_WorkGroupSize holds the same constant.
      if (const std::size_t at = source.find("ConstantComposite %v3uint %uint_4 "); at != std::string::npos)
        source.insert(at, "Spec");
    }
    for (const OptimizationLevel level : both_levels) {
      const std::vector<U64> results = run(lowered(source, lowering(level)).spirv, words, {}, subgroup_count);
      for (std::size_t i = 0; i < words.size() / slots; ++i) {
        if (!is_active(i)) continue;
        const std::vector<U64> wanted = expected(i);
        for (std::size_t k = 0; k < expressions.size(); ++k)
          ASSERT_EQ(results[i * slots + 2 + k], wanted[k]) << expressions[k] << " in invocation " << i;
      }
    }
  }
};

struct Reduction {
  std::string name;
  std::string operand;
  U64 identity;
  U64 (*combine)(U64, U64);
};

const Reduction reductions[] = {
    {"Add", "x", 0, [](U64 a, U64 b) { return a + b; }},
    {"Mul", "x", 1, [](U64 a, U64 b) { return a * b; }},
    {"And", "x", ~0ULL, [](U64 a, U64 b) { return a & b; }},
    {"Or", "x", 0, [](U64 a, U64 b) { return a | b; }},
    {"Xor", "x", 0, [](U64 a, U64 b) { return a ^ b; }},
    {"Min", "x", ~0ULL, [](U64 a, U64 b) { return std::min(a, b); }},
    {"Max", "x", 0, [](U64 a, U64 b) { return std::max(a, b); }},
    {"Min", "int64_t(x)", ~0ULL >> 1, [](U64 a, U64 b) { return static_cast<I64>(a) < static_cast<I64>(b) ? a : b; }},
    {"Max", "int64_t(x)", 1ULL << 63, [](U64 a, U64 b) { return static_cast<I64>(a) > static_cast<I64>(b) ? a : b; }},
};

U64 reduce(const Subgroups& groups, const Reduction& reduction, std::size_t first, std::size_t end) {
  U64 result = reduction.identity;
  for (std::size_t i = first; i < end; ++i)
    if (groups.is_active(i)) result = reduction.combine(result, groups.value(i));
  return result;
}

INT64_TEST(Int64Subgroup, ReductionsAndScans) {
  const Subgroups groups(false);
  for (const Reduction& reduction : reductions) {
    const std::string call = reduction.name + "(" + reduction.operand + ")";
    const std::string on_vector = "subgroup" + reduction.name + "(" + reduction.operand + ".xxx).z";
    groups.check({"subgroup" + call, "subgroupInclusive" + call, "subgroupExclusive" + call, on_vector},
                 [&](std::size_t i) {
                   const std::size_t first = i - i % groups.size;
                   const U64 total = reduce(groups, reduction, first, first + groups.size);
                   return std::vector{total, reduce(groups, reduction, first, i + 1),
                                      reduce(groups, reduction, first, i), total};
                 });
  }
}

INT64_TEST(Int64Subgroup, Clusters) {
  const Subgroups groups(false);
  for (const Reduction& reduction : reductions) {
    const std::string call = "subgroupClustered" + reduction.name + "(" + reduction.operand;
    groups.check({call + ", 1)", call + ", 2)", call + ", 4)", call + ", " + std::to_string(groups.size) + ")"},
                 [&](std::size_t i) {
                   std::vector<U64> results;
                   for (const std::size_t size : {1U, 2U, 4U, groups.size})
                     results.push_back(reduce(groups, reduction, i - i % size, i - i % size + size));
                   return results;
                 });
  }
}

INT64_TEST(Int64Subgroup, ClusterSizeAsASpecializationConstant) {
  Subgroups groups(false);
  groups.specializes_four = true;
  groups.check({"subgroupClusteredMul(x, 4)"},
               [&](std::size_t i) { return std::vector{reduce(groups, reductions[1], i - i % 4, i - i % 4 + 4)}; });
}

INT64_TEST(Int64Subgroup, ShufflesAndBroadcasts) {
  const Subgroups groups(true);
  groups.check({"subgroupShuffle(x, gl_SubgroupSize - 1 - lane)", "subgroupShuffleXor(u64vec2(0, x), 3).y",
                "mix(subgroupShuffleUp(x, 1), x, lane == 0)", "subgroupBroadcast(x, 2)", "subgroupQuadBroadcast(x, 1)",
                "subgroupQuadSwapVertical(x)"},
               [&](std::size_t i) {
                 const std::size_t lane = i % groups.size;
                 return std::vector{groups.value(i ^ (groups.size - 1)), groups.value(i ^ 3),
                                    groups.value(lane ? i - 1 : i),      groups.value(i - lane + 2),
                                    groups.value(i - i % 4 + 1),         groups.value(i ^ 2)};
               });
}

INT64_TEST(Int64Subgroup, Rotations) {
  Subgroups groups(true);
  groups.more_extensions = "#extension GL_KHR_shader_subgroup_rotate : require\n";
  groups.check({"subgroupRotate(x, 3)", "subgroupClusteredRotate(u64vec2(0, x), 1, 4).y"}, [&](std::size_t i) {
    const auto rotated = [&](std::size_t by, std::size_t size) { return groups.value(i - i % size + (i + by) % size); };
    return std::vector{rotated(3, groups.size), rotated(1, 4)};
  });
}

// GLSL has no 64-bit overloads of these.
INT64_TEST(Int64Subgroup, AmdSwizzlesMoveBothWords) {
  const std::string source = assembly({
      .capabilities = R"(OpExtension "SPV_AMD_shader_ballot" %amd = OpExtInstImport "SPV_AMD_shader_ballot")",
      .declarations = R"(%triple = OpTypeVector %u32 3 %quad = OpTypeVector %u32 4
                         %masks = OpConstantComposite %triple %two %zero %one
                         %lanes = OpConstantComposite %quad %one %zero %two %two)",
      .body = R"(%a = OpExtInst %u64 %amd SwizzleInvocationsAMD %x %lanes
                 %b = OpExtInst %u64 %amd SwizzleInvocationsMaskedAMD %a %masks
                 %y = OpExtInst %u64 %amd WriteInvocationAMD %b %x %one)",
  });
  const std::string text = text_of(lowered(source, lowering(OptimizationLevel::performance)).spirv);
  for (const char* name : {"SwizzleInvocationsAMD", "SwizzleInvocationsMaskedAMD", "WriteInvocationAMD"})
    EXPECT_EQ(count_of(text, name), 2U) << name << " in\n" << text;
}

INT64_TEST(Int64Subgroup, VotesAndFirst) {
  const Subgroups groups(false);
  groups.check({"subgroupBroadcastFirst(x)", "subgroupAllEqual(x)", "subgroupAllEqual(u64vec3(1, x, 2))"},
               [&](std::size_t i) {
                 std::size_t first = i - i % groups.size;
                 const std::size_t end = first + groups.size;
                 while (!groups.is_active(first)) ++first;
                 U64 all_equal = 1;
                 for (std::size_t other = first; other < end; ++other)
                   if (groups.is_active(other) && groups.value(other) != groups.value(i)) all_equal = 0;
                 return std::vector{groups.value(first), all_equal, all_equal};
               });
}

}  // namespace
}  // namespace hone::test
