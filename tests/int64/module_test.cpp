// Specialization constants, interfaces, notes, refusals and the corpus.
#include <cstdlib>
#include <fstream>
#include <sstream>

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

void expect_refusal(const std::string& source, const std::vector<std::string>& parts, std::uint32_t line = 0,
                    Stage stage = Stage::compute) {
  for (const OptimizationLevel level : both_levels) {
    CompileOptions options = lowering(level, stage);
    options.debug_info = true;
    options.passthrough_is_error = false;
    const CompileResult result = compile(source, "shader", options);
    ASSERT_EQ(result.status, Status::failed);
    EXPECT_TRUE(result.spirv.empty());
    for (const std::string& part : parts) EXPECT_NE(count_of(messages_of(result), part), 0) << messages_of(result);
    EXPECT_TRUE(line == 0 || result.diagnostics.back().location.line == line)
        << result.diagnostics.back().location.line;
  }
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
  EXPECT_EQ(count_of(text, "FPFastMathMode None"),
            count_of(text, "OpFAdd") + count_of(text, "OpFMul") + count_of(text, "OpFDiv"));
}

INT64_TEST(Int64Refusal, NamesTheInstructionAndItsLine) {
  expect_refusal(glsl(R"(#extension GL_EXT_shader_atomic_int64 : require
    layout(binding = 0) buffer Data { uint64_t total; };
    void main() {
      atomicAdd(total, 1ul);
    })"),
                 {"OpAtomicIAdd", "64-bit atomics"}, 7);
  expect_refusal(glsl(R"(#extension GL_EXT_shader_image_int64 : require
    layout(binding = 0, r64ui) uniform u64image2D image;
    void main() { imageStore(image, ivec2(0), u64vec4(1)); })"),
                 {"OpImageWrite", "64-bit images"}, 6);
}

INT64_TEST(Int64Refusal, CapturedStructsMustNeedNoPadding) {
  const auto captured = [](const std::string& members) {
    return "#version 450\n#extension GL_ARB_gpu_shader_int64 : require\nstruct S {" + members +
           "};\nlayout(location = 0, xfb_offset = 0) out S s;\nvoid main() { s.wide = 2l; }";
  };
  expect_refusal(captured("float f; int64_t wide;"), {"transform feedback"}, 0, Stage::vertex);
  EXPECT_EQ(
      count_of(
          text_of(
              lowered(captured("float f, g; int64_t wide;"), lowering(OptimizationLevel::none, Stage::vertex)).spirv),
          "OpTypeStruct %float %float %v2uint"),
      1);
}

INT64_TEST(Int64Refusal, ALoneStorageOnlyValueHasNoAddress) {
  expect_refusal(R"(
    OpCapability Shader OpCapability Int64 OpCapability PhysicalStorageBufferAddresses
    OpCapability StorageBuffer16BitAccess OpMemoryModel PhysicalStorageBuffer64 GLSL450
    OpEntryPoint GLCompute %main "main" %x %y OpExecutionMode %main LocalSize 1 1 1 OpDecorate %y AliasedPointer
    %void = OpTypeVoid %signature = OpTypeFunction %void %u16 = OpTypeInt 16 0 %u64 = OpTypeInt 64 0
    %address = OpTypePointer PhysicalStorageBuffer %u16 %to_address = OpTypePointer Private %address
    %to_u64 = OpTypePointer Workgroup %u64 %x = OpVariable %to_u64 Workgroup %y = OpVariable %to_address Private
    %main = OpFunction %void None %signature %start = OpLabel
    %a = OpLoad %address %y %b = OpConvertPtrToU %u64 %a OpStore %x %b Volatile OpReturn OpFunctionEnd)",
                 {"OpConvertPtrToU", "lone 8- or 16-bit value"});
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

INT64_TEST(Int64Interface, VertexAttributesKeepTheirLocations) {
  const CompileResult result = lowered(glsl(R"(
    layout(location = 0) in int64_t one;
    layout(location = 1) in u64vec2 two;
    layout(location = 2) in i64vec3 three;
    layout(location = 3, component = 2) in uvec2 beside;
    layout(location = 4) in u64vec4 four;
    layout(location = 6) in u64vec3 list[2];
    layout(location = 0, xfb_buffer = 0, xfb_offset = 8) flat out u64vec3 sum;
    void main() { sum = u64vec3(three) + one + two.xyx + four.wzy + list[beside.x]; })"),
                                       lowering(OptimizationLevel::none, Stage::vertex));
  const std::string text = text_of(result.spirv);
  for (const char* line :
       {"%one = OpVariable %_ptr_Input_v2uint", "%two = OpVariable %_ptr_Input_v4uint",
        "%three = OpVariable %_ptr_Input_v4uint", "%three_z = OpVariable %_ptr_Input_v2uint",
        "%four = OpVariable %_ptr_Input__arr_v4uint_uint_2", "%three Location 2", "%three_z Location 3",
        "%four Location 4", "%sum_z Location 1", "%sum_z Flat", "%sum Offset 8", "%sum_z Offset 24"})
    EXPECT_EQ(count_of(text, line), 1) << line;
  EXPECT_EQ(result.diagnostics.size(), 5);
  EXPECT_EQ(count_of(messages_of(result),
                     "'three' at Location 2 must change from R64G64B64_SINT to R32G32B32A32_UINT, "
                     "with R32G32_UINT 16 bytes further on"),
            1);
}

INT64_TEST(Int64Interface, PerVertexArraysTakeNoLocations) {
  const std::string text = text_of(lowered(glsl(R"(
    layout(vertices = 3) out;
    layout(location = 0) in u64vec3 before[];
    layout(location = 0) out u64vec3 after[];
    layout(location = 2) patch out u64vec3 corners[3];
    void main() {
      after[gl_InvocationID] = before[gl_InvocationID];
      corners[1][gl_InvocationID] = before[0].z;
    })"),
                                           lowering(OptimizationLevel::none, Stage::tessellation_control))
                                       .spirv);
  for (const char* line : {"%before_z Location 1", "%after_z Location 1", "%corners Location 2"})
    EXPECT_EQ(count_of(text, line), 1) << line;
  EXPECT_EQ(count_of(text, "%corners_z"), 0);
}

void expect_lowers(Stage stage, const std::string& body) {
  for (const OptimizationLevel level : both_levels) {
    const Spirv spirv = lowered(glsl(body), lowering(level, stage)).spirv;
    EXPECT_NE(count_of(text_of(spirv), "OpStore"), 0);
  }
}

INT64_TEST(Int64Interface, MeshOutputsAndTaskPayloads) {
  expect_lowers(Stage::mesh, R"(#extension GL_EXT_mesh_shader : require
    layout(local_size_x = 3) in;
    layout(triangles, max_vertices = 3, max_primitives = 1) out;
    taskPayloadSharedEXT u64vec3 payload;
    layout(location = 0) out u64vec3 vertices[];
    layout(location = 2) perprimitiveEXT out Primitive { u64vec3 three; float after; i64vec4 four; } primitives[];
    void main() {
      SetMeshOutputsEXT(3, 1);
      for (uint i = 0; i < 3; ++i) vertices[i][gl_LocalInvocationIndex] = payload[i];
      primitives[0].four[gl_LocalInvocationIndex] = 3;
    })");
}

INT64_TEST(Int64Interface, StructsAndWholeArraysInAGeometryShader) {
  expect_lowers(Stage::geometry, R"(
    layout(triangles) in;
    layout(points, max_vertices = 1) out;
    struct Item { u64vec3 three; float after; u64vec3 list[2]; };
    layout(location = 0) in u64vec3 threes[];
    layout(location = 2) in Item items[];
    layout(location = 0) out Item item;
    void main() { u64vec3 copy[3] = threes; item = items[1]; item.three = copy[gl_PrimitiveIDIn]; EmitVertex(); })");
}

INT64_TEST(Int64Module, SubgroupProductInALoopsHeaderAndIncrement) {
  expect_lowers(Stage::compute, R"(#extension GL_KHR_shader_subgroup_arithmetic : require
    #extension GL_EXT_shader_subgroup_extended_types_int64 : require
    layout(binding = 0) buffer Data { uint64_t limit; uint count; };
    void main() { for (uint64_t i = 2; i < subgroupMul(limit); i = subgroupInclusiveMul(i)) ++count; })");
}

INT64_TEST(Int64Module, PrintingAndSmallFloats) {
  expect_lowers(Stage::compute, R"(#extension GL_EXT_debug_printf : require
    #extension GL_EXT_bfloat16 : require
    #extension GL_EXT_float_e4m3 : require
    layout(binding = 0) buffer Data { i64vec2 pair; bfloat16_t brain; floate4m3_t tiny; };
    void main() {
      debugPrintfEXT("%v2lu", pair);
      i64vec2 before = pair;
      pair = i64vec2(int64_t(brain), int64_t(tiny));
      brain = bfloat16_t(before.x);
      tiny = floate4m3_t(before.y);
    })");
}

bool is_documented_refusal(const std::string& message) {
  for (const char* cause :
       {"64-bit atomics", "64-bit images", "64-bit tensors", "cooperative", "long vectors", "64-bit buffer indices"})
    if (message.starts_with("cannot lower Int64 in Op") && count_of(message, cause)) return true;
  return false;
}

INT64_TEST(Int64Corpus, EveryModuleLowersOrNamesItsCause) {
  const char* folder = std::getenv("HONE_CORPUS");
  if (!folder || !*folder) throw Unsupported("HONE_CORPUS is not set");
  std::ifstream list(std::string(folder) + "/modules.tsv");
  int lowered_count = 0;
  int refused_count = 0;
  for (std::string name, target; list >> name >> target;) {
    std::ostringstream source;
    source << std::ifstream(std::string(folder) + "/" + name).rdbuf();
    CompileOptions options;
    options.level = OptimizationLevel::none;
    options.vulkan_minor = target.back() - '0';
    // Older versions of glslang and SPIRV-Tools do not take every module.
    const CompileResult input = compile(source.str(), std::string(folder) + "/" + name, options);
    if (input.status != Status::success || !count_of(text_of(input.spirv), "OpCapability Int64")) continue;
    SCOPED_TRACE(name);
    const std::string binary(reinterpret_cast<const char*>(input.spirv.data()), 4 * input.spirv.size());
    for (const OptimizationLevel level : both_levels) {
      options = lowering(level);
      options.vulkan_minor.reset();
      const CompileResult result = compile(binary, name, options);
      if (result.ok())
        EXPECT_NO_THROW(lowered(binary, options));
      else
        EXPECT_TRUE(is_documented_refusal(result.diagnostics.back().message)) << messages_of(result);
      if (level == OptimizationLevel::none) ++(result.ok() ? lowered_count : refused_count);
    }
  }
  testing::Test::RecordProperty("lowered", lowered_count);
  testing::Test::RecordProperty("refused", refused_count);
  EXPECT_GT(lowered_count, refused_count);
}

}  // namespace
}  // namespace hone::test
