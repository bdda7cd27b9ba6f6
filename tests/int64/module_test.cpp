// What lowering keeps or changes in a module besides its arithmetic.
#include "tests/int64/support.hpp"

namespace hone::test {
namespace {

INT64_TEST(Int64Module, FloatStepsSuitFastMathDefaults) {
  const std::string source = R"(
    OpCapability Shader OpCapability Int64 OpCapability FloatControls2 OpExtension "SPV_KHR_float_controls2"
    OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main "main" %x
    OpExecutionMode %main LocalSize 1 1 1 OpExecutionModeId %main FPFastMathDefault %f32 %everything
    %void = OpTypeVoid %signature = OpTypeFunction %void %u32 = OpTypeInt 32 0 %u64 = OpTypeInt 64 0
    %f32 = OpTypeFloat 32 %everything = OpConstant %u32 0x7000f
    %pointer = OpTypePointer Workgroup %u64 %x = OpVariable %pointer Workgroup
    %main = OpFunction %void None %signature %start = OpLabel
    %a = OpLoad %u64 %x %b = OpUDiv %u64 %a %a OpStore %x %b OpReturn OpFunctionEnd)";
  const std::string text = text_of(lowered(source).spirv);
  EXPECT_NE(count_of(text, "OpFDiv"), 0);
  EXPECT_EQ(count_of(text, "FPFastMathMode None"),
            count_of(text, "OpFAdd") + count_of(text, "OpFMul") + count_of(text, "OpFDiv"));
}

INT64_TEST(Int64Module, UnusedDeclarationsAndCapabilitiesGo) {
  const Spirv spirv = lowered(R"(
    OpCapability Shader OpCapability Int64 OpCapability Int64Atomics OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize 1 1 1
    %void = OpTypeVoid %signature = OpTypeFunction %void %i64 = OpTypeInt 64 1 %four = OpTypeVector %i64 4
    %pointer = OpTypePointer Private %four %zero = OpConstantNull %four %unused = OpVariable %pointer Private %zero
    %main = OpFunction %void None %signature %start = OpLabel OpReturn OpFunctionEnd)")
                          .spirv;
  EXPECT_EQ(count_of(text_of(spirv), "OpCapability"), 1);
}

INT64_TEST(Int64Module, DebugInformationSurvives) {
  for (const bool is_source_level : {false, true}) {
    CompileOptions options = lowering();
    options.debug_info = true;
    options.source_debug_info = is_source_level;
    const std::string source = glsl(R"(
      layout(constant_id = 0) const uint64_t scale = 3;
      layout(binding = 0) buffer Data { u64vec3 values[2]; };
      layout(binding = 1) uniform Settings { u64vec3 divisor; };
      u64vec3 divide(u64vec3 dividend) { u64vec3 quotient = dividend / (divisor >> 20); return quotient * scale; }
      void main() { values[0] = divide(values[1]); })");
    const std::string text = text_of(lowered(source, options).spirv);
    EXPECT_NE(count_of(text, is_source_level ? "DebugDeclare" : "OpLine"), 0);
    EXPECT_NE(count_of(text, "\"quotient\""), 0);
    expect_same_as_native(source, options);
  }
}

INT64_TEST(Int64Module, NonUniformIndexStaysNonUniform) {
  for (const OptimizationLevel level : both_levels) {
    const std::string text = text_of(lowered(glsl(R"(#extension GL_EXT_nonuniform_qualifier : require
      layout(binding = 0) uniform Settings { u64vec3 three; } settings[];
      layout(binding = 1) buffer Out { uint64_t results[]; };
      void main() { results[0] = settings[nonuniformEXT(uint(results[gl_LocalInvocationIndex]))].three.z; })"),
                                             lowering(level))
                                         .spirv);
    const std::size_t chain_end = text.find(" = OpAccessChain %_ptr_Uniform_v2uint");
    const std::size_t chain = text.rfind('%', chain_end);
    EXPECT_EQ(count_of(text, "OpDecorate " + text.substr(chain, chain_end - chain) + " NonUniform"), 1) << text;
  }
}

INT64_TEST(Int64Module, ClocksAndAccelerationStructuresTakeTwoWords) {
  const std::string text = text_of(lowered(glsl(R"(#extension GL_EXT_ray_query : require
    #extension GL_ARB_shader_clock : require
    #extension GL_ARB_gpu_shader_int64 : require
    layout(binding = 0) buffer Data { uint64_t scene; uint64_t time; };
    void main() {
      rayQueryEXT query;
      rayQueryInitializeEXT(query, accelerationStructureEXT(scene + 256), 0, 255, vec3(0), 0, vec3(1), 1);
      time = clockARB() - time;
    })"))
                                       .spirv);
  EXPECT_EQ(count_of(text, "OpReadClockKHR %v2uint"), 1);
  EXPECT_EQ(count_of(text, "OpConvertUToAccelerationStructureKHR"), 1);
}

INT64_TEST(Int64Module, SubgroupProductInALoopsHeaderAndIncrement) {
  expect_lowers(Stage::compute, R"(#extension GL_KHR_shader_subgroup_arithmetic : require
    #extension GL_EXT_shader_subgroup_extended_types_int64 : require
    layout(binding = 0) buffer Data { uint64_t limit; uint count; };
    void main() { for (uint64_t i = 2; i < subgroupMul(limit); i = subgroupInclusiveMul(i)) ++count; })");
}

INT64_TEST(Int64Module, SmallFloats) {
  expect_lowers(Stage::compute, R"(#extension GL_EXT_bfloat16 : require
    #extension GL_EXT_float_e4m3 : require
    layout(binding = 0) buffer Data { i64vec2 pair; bfloat16_t brain; floate4m3_t tiny; };
    void main() {
      i64vec2 before = pair;
      pair = i64vec2(int64_t(brain), int64_t(tiny));
      brain = bfloat16_t(before.x);
      tiny = floate4m3_t(before.y);
    })");
}

INT64_TEST(Int64Module, FormatsFollowThePrintedWords) {
  const CompileResult result = lowered(glsl(R"(#extension GL_EXT_debug_printf : require
    layout(binding = 0) buffer Data { u64vec2 pair; float real; };
    void main() { debugPrintfEXT("100%% %lx %.2f [%v2lu] %ul!", 0x100000002ul, real, pair, pair.x); })"));
  const std::string text = text_of(result.spirv);
  EXPECT_EQ(count_of(text, "\"100%% %08x%08x %.2f [0x%08x%08x, 0x%08x%08x] 0x%08x%08x!\""), 1) << text;
  EXPECT_EQ(count_of(text, " %uint_1 %uint_2 %"), 1) << "the high word comes first";
  EXPECT_EQ(count_of(messages_of(result), "hexadecimal"), 1);
}

INT64_TEST(Int64Module, RelaxedPrecisionDoesNotReachTheWords) {
  const std::string source = assembly({.decorations = "OpDecorate %x RelaxedPrecision OpDecorate %y RelaxedPrecision "
                                                      "OpMemberDecorate %Data 0 RelaxedPrecision",
                                       .body = "%y = OpIMul %u64 %x %x"});
  EXPECT_EQ(count_of(text_of(lowered(source).spirv), "RelaxedPrecision"), 0);
}

INT64_TEST(Int64Module, DotProductOfVectorsWithAnIdLength) {
  const std::string source =
      assembly({.capabilities = R"(OpCapability LongVectorEXT OpCapability DotProduct OpCapability DotProductInputAll
        OpExtension "SPV_EXT_long_vector" OpExtension "SPV_KHR_integer_dot_product")",
                .declarations = "%Long = OpTypeVectorIdEXT %u32 %two %big = OpConstant %u32 0x30000",
                .body = "%v = OpCompositeConstruct %Long %big %two %y = OpUDot %u64 %v %v"});
  const std::string text = text_of(lowered(source, lowering(OptimizationLevel::performance)).spirv);
  EXPECT_EQ(count_of(text, "OpUMulExtended"), 2) << "one for each component, not for each packed byte\n" << text;
}

INT64_TEST(Int64Module, IndexIntoAHugeArrayKeepsItsHighWord) {
  const std::string source = assembly(
      {.capabilities = "OpCapability PhysicalStorageBufferAddresses",
       .addressing = "PhysicalStorageBuffer64",
       .decorations = "OpDecorate %List ArrayStride 8 OpDecorate %Huge Block OpMemberDecorate %Huge 0 Offset 0",
       .declarations = R"(%length = OpConstant %u64 0x200000000 %index = OpConstant %u64 0x100000000
        %List = OpTypeArray %u64 %length %Huge = OpTypeStruct %List
        %to_Huge = OpTypePointer PhysicalStorageBuffer %Huge %to_item = OpTypePointer PhysicalStorageBuffer %u64)",
       .body = R"(%huge = OpConvertUToPtr %to_Huge %x %item = OpAccessChain %to_item %huge %zero %index
        %y = OpConvertPtrToU %u64 %item)"});
  EXPECT_EQ(run(lowered(source).spirv, {0x1000}), std::vector<U64>{0x8'0000'1000});
}

const std::string untyped_pointers = R"(OpCapability UntypedPointersKHR OpExtension "SPV_KHR_untyped_pointers")";

INT64_TEST(Int64Module, UntypedInstructionsTakeTypedPointersIntoUniformBlocks) {
  const std::string to_pair = "%pair = OpAccessChain %to_pair %settings %one ";
  for (const auto& [body, index] : std::initializer_list<std::pair<std::string, int>>{
           {"%p = OpUntypedAccessChainKHR %untyped %Settings %settings %one %one %y = OpLoad %u64 %p", 5},
           {to_pair + "%p = OpUntypedAccessChainKHR %untyped %u64vec2 %pair %one %y = OpLoad %u64 %p", 5},
           {to_pair + "OpCopyMemorySized %at %pair %eight %y = OpLoad %u64 %at", 4}}) {
    const std::string source = assembly(
        {.capabilities = untyped_pointers,
         .interface = "%settings",
         .decorations = R"(OpDecorate %Settings Block OpMemberDecorate %Settings 0 Offset 0
          OpMemberDecorate %Settings 1 Offset 32 OpDecorate %settings DescriptorSet 0 OpDecorate %settings Binding 1)",
         .declarations = R"(%eight = OpConstant %u32 8 %u64vec2 = OpTypeVector %u64 2 %u64vec3 = OpTypeVector %u64 3
          %Settings = OpTypeStruct %u64vec3 %u64vec2 %to_Settings = OpTypePointer Uniform %Settings
          %to_pair = OpTypePointer Uniform %u64vec2 %untyped = OpTypeUntypedPointerKHR Uniform
          %settings = OpVariable %to_Settings Uniform)",
         .body = body});
    EXPECT_EQ(run(lowered(source).spirv, noise(16))[0], noise(16)[index]) << body;
  }
}

INT64_TEST(Int64Module, PushConstantVectorIsLoadedWholeThroughAnyChain) {
  for (const char* chain : {"%q = OpAccessChain %to_item %push %zero %x %p = OpCopyObject %to_item %q",
                            "%p = OpUntypedAccessChainKHR %untyped %Push %push %zero %x"}) {
    const std::string source = assembly({.capabilities = untyped_pointers,
                                         .interface = "%push",
                                         .decorations = "OpDecorate %Push Block OpMemberDecorate %Push 0 Offset 0",
                                         .declarations = R"(%u64vec3 = OpTypeVector %u64 3 %Push = OpTypeStruct %u64vec3
          %to_Push = OpTypePointer PushConstant %Push %to_item = OpTypePointer PushConstant %u64
          %untyped = OpTypeUntypedPointerKHR PushConstant %push = OpVariable %to_Push PushConstant)",
                                         .body = chain + std::string(" %y = OpLoad %u64 %p")});
    const Spirv spirv = lowered(source).spirv;
    EXPECT_EQ(count_of(text_of(spirv), "OpLoad %_arr_v2uint_uint_3"), 1) << chain;
    EXPECT_EQ(run(spirv, {2, 7, 9})[0], 9) << chain;
  }
}

INT64_TEST(Int64Module, ArgumentOfAPerElementFunction) {
  CompileOptions options = lowering();
  options.vulkan_minor = 3;
  const std::string source = glsl(R"(#extension GL_KHR_cooperative_matrix : require
    #extension GL_NV_cooperative_matrix2 : require
    #extension GL_KHR_memory_scope_semantics : require
    layout(binding = 0) buffer Data { uint64_t seed; float d[]; };
    float fill(const in uint row, const in uint column, const in float old, const in uint64_t bits) { return float(bits >> row); }
    void main() {
      coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator> m;
      coopMatPerElementNV(m, m, fill, seed);
      coopMatStore(m, d, 0, 16, 0);
    })");
  EXPECT_EQ(count_of(text_of(lowered(source, options).spirv), "OpFunctionParameter %v2uint"), 1);
}

}  // namespace
}  // namespace hone::test
