// 64-bit specialization constants, and what is derived from them.
#include "tests/int64/support.hpp"

namespace hone::test {
namespace {

const std::string specialized = glsl(R"(
  layout(constant_id = 3) const uint64_t base = 0x100000005ul;
  layout(constant_id = 7) const uint count = 6;
  layout(constant_id = 1) const int64_t step = -3;
  const uint64_t total = base * count + uint64_t(step);
  const uint top = uint(total >> 32);
  const u64vec2 both = u64vec2(total, base / 3);
  uint64_t start = base;
  layout(binding = 0) buffer Out { uint64_t results[4]; };
  void main() {
    results[0] = results[0] > 0 ? total : 1;
    results[1] = top;
    results[2] = both.y;
    results[3] = start;
  })");

std::vector<U64> specialized_results(U64 base, U64 count, I64 step) {
  const U64 total = base * count + step;
  return {total, total >> 32, base / 3, base};
}

INT64_TEST(Int64Specialization, UnfrozenConstantsAreSplitAndReported) {
  for (const OptimizationLevel level : both_levels) {
    const CompileResult result = lowered(specialized, lowering(level));
    const std::vector<U64> before(4, 1);
    EXPECT_EQ(run(result.spirv, before), specialized_results(0x100000005, 6, -3));

    ASSERT_EQ(result.split_specializations.size(), 2);
    std::vector<runtime::SpecializationValue> values{{7, runtime::bytes_of(11U)}};
    for (const auto [id, high_word_id] : result.split_specializations) {
      const U64 value = id == 3 ? 0x12345678fffffff0 : -0x500000000;
      values.push_back({id, runtime::bytes_of(static_cast<std::uint32_t>(value))});
      values.push_back({high_word_id, runtime::bytes_of(static_cast<std::uint32_t>(value >> 32))});
      EXPECT_EQ(count_of(messages_of(result), "new id " + std::to_string(high_word_id)), 1);
    }
    EXPECT_EQ(run(result.spirv, before, values), specialized_results(0x12345678fffffff0, 11, -0x500000000));
  }
}

INT64_TEST(Int64Specialization, FrozenConstantsAreNotSplit) {
  CompileOptions options = lowering();
  options.specializations = {{3, "0xfedcba9876543210"}, {1, "-9"}};
  const CompileResult result = lowered(specialized, options);
  EXPECT_TRUE(result.split_specializations.empty());
  EXPECT_EQ(run(result.spirv, std::vector<U64>(4, 1)), specialized_results(0xfedcba9876543210, 6, -9));
}

INT64_TEST(Int64Specialization, SizeOfATypeMustBeFrozen) {
  const std::string source = glsl(R"(
    layout(constant_id = 4) const uint64_t size = 2;
    shared uint scratch[uint(size)];
    layout(binding = 0) buffer Out { uint result; };
    void main() { scratch[result] = 1; barrier(); result = scratch[0]; })");
  expect_refusal(source, {"size of a type", "--specialize 4="});
  CompileOptions options = lowering();
  options.specializations = {{4, "5"}};
  EXPECT_EQ(count_of(text_of(lowered(source, options).spirv), "OpTypeArray %uint %uint_5"), 1);
}

INT64_TEST(Int64Specialization, SizeOfTheWorkgroupMustBeFrozen) {
  expect_refusal(R"(
    OpCapability Shader OpCapability Int64 OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main "main"
    OpDecorate %wide SpecId 9 OpDecorate %size BuiltIn WorkgroupSize
    %void = OpTypeVoid %signature = OpTypeFunction %void %u32 = OpTypeInt 32 0 %u64 = OpTypeInt 64 0
    %uvec3 = OpTypeVector %u32 3 %wide = OpSpecConstant %u64 4 %x = OpSpecConstantOp %u32 UConvert %wide
    %size = OpSpecConstantComposite %uvec3 %x %x %x
    %main = OpFunction %void None %signature %start = OpLabel OpReturn OpFunctionEnd)",
                 {"workgroup size", "--specialize 9="});
}

INT64_TEST(Int64Specialization, TexelOffsetMustBeFrozen) {
  expect_refusal(glsl(R"(
    layout(constant_id = 2) const int64_t offset = 1;
    layout(binding = 0) uniform sampler1D line;
    layout(binding = 1) buffer Out { vec4 result; };
    void main() { result = textureLodOffset(line, 0, 0, int(offset)); })"),
                 {"must be constant", "--specialize 2="});
}

INT64_TEST(Int64Specialization, HighWordTakesNoFrozenId) {
  CompileOptions options = lowering();
  options.specializations = {{7, "2"}};
  const CompileResult result = lowered(specialized, options);
  ASSERT_EQ(result.split_specializations.size(), 2);
  for (const SplitSpecialization& split : result.split_specializations) EXPECT_GT(split.high_word_id, 7);
}

INT64_TEST(Int64Specialization, OperandsThatTheGrammarWantsConstantMustBeFrozen) {
  const auto using_constant = [](const std::string& call) {
    return glsl(R"(#extension GL_KHR_cooperative_matrix : require
      #extension GL_KHR_memory_scope_semantics : require
      layout(constant_id = 5) const uint64_t wide = 1;
      layout(binding = 0) buffer Data { float d[]; };
      void main() { coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator> m; )" +
                call + "; coopMatStore(m, d, 0, 16, 0); }");
  };
  expect_refusal(using_constant("coopMatLoad(m, d, 0, 16, int(wide))"), {"must be constant", "--specialize 5="});
  EXPECT_EQ(count_of(text_of(lowered(using_constant("coopMatLoad(m, d, 0, uint(wide), 0)")).spirv), "MatrixLoad"), 1);

  const std::string wide =
      "%wide = OpSpecConstant %u64 2 %half = OpSpecConstantOp %u64 ShiftRightLogical %wide %one "
      "%narrow = OpSpecConstantOp %u32 UConvert %half ";
  expect_refusal(
      assembly({.capabilities = R"(OpCapability RayQueryKHR OpExtension "SPV_KHR_ray_query")",
                .interface = "%query",
                .decorations = "OpDecorate %wide SpecId 3",
                .declarations = wide + "%Query = OpTypeRayQueryKHR %to_Query = OpTypePointer Private %Query "
                                       "%query = OpVariable %to_Query Private",
                .body = "%kind = OpRayQueryGetIntersectionTypeKHR %u32 %query %narrow %y = OpUConvert %u64 %kind"}),
      {"OpRayQueryGetIntersectionTypeKHR", "--specialize 3="});
}

INT64_TEST(Int64Specialization, APartitionsBallotNeedNotBeFrozen) {
  expect_lowers(Stage::compute, R"(#extension GL_NV_shader_subgroup_partitioned : require
    layout(constant_id = 0) const uint64_t mask = 0xfffffffful;
    const uvec4 ballot = uvec4(uint(mask), uint(mask >> 32), 0, 0);
    layout(binding = 0) buffer Data { uint sum; };
    void main() { sum = subgroupPartitionedAddNV(sum, ballot); })");
}

INT64_TEST(Int64Specialization, OperationsWithoutAnIdAreFolded) {
  const std::string source = assembly(
      {.interface = "%list",
       .declarations = R"(%four = OpSpecConstantOp %u32 IAdd %two %two %length = OpSpecConstantOp %u64 UConvert %four
        %List = OpTypeArray %u64 %length %to_List = OpTypePointer Workgroup %List %to_item = OpTypePointer Workgroup %u64
        %list = OpVariable %to_List Workgroup)",
       .body = "%item = OpAccessChain %to_item %list %x %y = OpLoad %u64 %item"});
  EXPECT_EQ(count_of(text_of(lowered(source).spirv), "OpTypeArray %v2uint %uint_4"), 1);
}

INT64_TEST(Int64Specialization, SizeOfAConstantsTypeMustBeFrozen) {
  expect_refusal(
      assembly({.decorations = "OpDecorate %wide SpecId 6",
                .declarations = R"(%wide = OpSpecConstant %u64 1 %length = OpSpecConstantOp %u32 UConvert %wide
        %List = OpTypeArray %u32 %length %Outer = OpTypeStruct %List %null = OpConstantNull %Outer
        %first = OpSpecConstantOp %u32 CompositeExtract %null 0 0)",
                .body = "%y = OpUConvert %u64 %first"}),
      {"size of a type", "--specialize 6="});
}

}  // namespace
}  // namespace hone::test
