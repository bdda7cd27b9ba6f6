// What holds doubles: memory in every layout, against the device's own Float64; interfaces and constants; refusals.
#include "tests/float64/support.hpp"

namespace hone::test {
namespace {

const std::string structs = R"(
  struct Inner { uint tag; dmat3x2 wide; double list[2]; };
  #define MEMBERS uint small; dvec3 three; float after; dmat2x3 tall; dmat3 list[2]; Inner inner; dmat4x2 last
)";

// Only moves them, and so keeps even a NaN's bits.
const std::string reading = R"(
  layout(local_size_x = 6) in;
  layout(binding = 0) buffer Out { layout(offset = 4096) dvec4 seen[6][8]; };
  dvec3 column_of(dmat3 whole[2], uint i) { return whole[i % 2][i % 3]; }
  void main() {
    uint i = gl_LocalInvocationIndex;
    dmat2x3 tall = source.tall;
    Inner inner = source.inner;
    seen[i][0] = dvec4(source.three[i % 3], source.three.zx, packDouble2x32(uvec2(source.small, inner.tag)));
    seen[i][1] = dvec4(tall[i % 2], source.tall[i % 2][i % 3]);
    seen[i][2] = dvec4(source.tall[i % 2], source.list[i % 2][i % 3][i / 2]);
    seen[i][3] = dvec4(column_of(source.list, i), inner.list[i % 2]);
    seen[i][4] = dvec4(inner.wide[i % 3], source.last[i % 4]);
    seen[i][5] = dvec4(source.list[1][2], source.inner.wide[2].y);
  })";

void expect_same_in(const std::string& source, std::uint32_t vulkan_minor) {
  CompileOptions options = lowering_doubles();
  options.vulkan_minor = vulkan_minor;
  expect_same_as_native(glsl(structs + source), options);
}

FLOAT64_TEST(Float64Memory, UniformBlocks) {
  // Vulkan 1.0 has BufferBlock, strict alignment and no OpCopyLogical.
  expect_same_in("layout(std140, row_major, binding = 1) uniform Source { MEMBERS; } source;" + reading, 0);
  for (const char* layout : {"std140, column_major", "scalar, row_major"})
    expect_same_in("layout(" + (layout + (", binding = 1) uniform Source { MEMBERS; } source;" + reading)), 2);
}

FLOAT64_TEST(Float64Memory, StorageWritesKeepPaddingAndNeighbours) {
  for (const auto& [layout, minor] :
       {std::pair("std430, row_major", 2), {"std140, row_major", 0}, {"scalar, column_major", 2}}) {
    expect_same_in("struct All { MEMBERS; }; layout(" + std::string(layout) + R"(, binding = 0)
      buffer Target { All a; All b; All c; dmat3x2 rest[]; };
      layout(local_size_x = 2) in;
      shared dmat2x3 passed[2];
      void main() {
        uint i = gl_LocalInvocationIndex;
        passed[i] = dmat2x3(a.list[i]);
        barrier();
        b.tall[i] = passed[1 - i][i];
        b.list[i][2 - i][i] = a.three[i];
        rest[i] = transpose(a.tall);
        rest[2 + i][1].y = rest.length();
        if (i == 0) { b.inner = Inner(1, dmat3x2(1, 2, 3, 4, 5, 6), double[](7, 8)); c = a; }
      })",
                   minor);
  }
}

FLOAT64_TEST(Float64Memory, PushConstantsBesideIntegersThatStay) {
  const std::string source = R"(
    layout(push_constant, row_major) uniform Source { u64vec3 whole; dvec3 three; dmat2 square; } source;
    layout(local_size_x = 3) in;
    layout(binding = 0) buffer Out { layout(offset = 4096) dvec4 seen[3]; int64_t integers[3]; float16_t halves[3]; };
    void main() {
      uint i = gl_LocalInvocationIndex;
      seen[i] = dvec4(source.three[i], source.square[1], uint64BitsToDouble(source.whole[i] >> 2));
      integers[i] = int64_t(double(source.whole[i] >> 11) * -4.0) + int8_t(double(int16_t(i)) - 2.5);
      halves[i] = float16_t(double(float16_t(i) + 0.25hf) * 3);
    })";
  expect_same_in(source, 2);
  EXPECT_EQ(count_of(text_of(lowered(glsl(source), lowering_doubles()).spirv), "OpCapability Int64"), 1);
}

// Whole structs as values, which GLSL keeps apart from those in memory.
FLOAT64_TEST(Float64Memory, RowMajorMembersOfValuesAndConstants) {
  expect_same_as_native(R"(OpCapability Shader OpCapability Float64 OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %data OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %Data Block OpMemberDecorate %Data 0 Offset 0 OpDecorate %data DescriptorSet 0 OpDecorate %data Binding 0
    OpMemberDecorate %Item 0 Offset 0 OpMemberDecorate %Item 0 RowMajor OpMemberDecorate %Item 0 MatrixStride 32
    OpDecorate %Items ArrayStride 96
    %void = OpTypeVoid %signature = OpTypeFunction %void %uint = OpTypeInt 32 0 %double = OpTypeFloat 64
    %n0 = OpConstant %uint 0 %n1 = OpConstant %uint 1 %n2 = OpConstant %uint 2 %n3 = OpConstant %uint 3
    %column = OpTypeVector %double 3 %matrix = OpTypeMatrix %column 2
    %Item = OpTypeStruct %matrix %Items = OpTypeArray %Item %n3 %Data = OpTypeStruct %Items
    %one = OpConstant %double 1 %two = OpConstant %double 2
    %left = OpConstantComposite %column %one %two %two %right = OpConstantComposite %column %one %one %two
    %both = OpConstantComposite %matrix %left %right %fixed = OpConstantComposite %Item %both
    %to_Data = OpTypePointer StorageBuffer %Data %to_Item = OpTypePointer StorageBuffer %Item
    %data = OpVariable %to_Data StorageBuffer
    %main = OpFunction %void None %signature %start = OpLabel
    %first = OpAccessChain %to_Item %data %n0 %n0 %second = OpAccessChain %to_Item %data %n0 %n1
    %third = OpAccessChain %to_Item %data %n0 %n2
    %item = OpLoad %Item %first %taken = OpCompositeExtract %column %item 0 1 %part = OpCompositeExtract %double %item 0 0 2
    %made = OpCompositeConstruct %matrix %taken %left %built = OpCompositeConstruct %Item %made
    %changed = OpCompositeInsert %Item %part %fixed 0 1 0
    OpStore %second %built OpStore %third %changed OpReturn OpFunctionEnd)",
                        lowering_doubles());
}

FLOAT64_TEST(Float64Module, BufferAddressesAndClustersLower) {
  for (const OptimizationLevel level : both_levels) {
    const std::string text = text_of(lowered(glsl(R"(#extension GL_EXT_buffer_reference : require
      #extension GL_KHR_shader_subgroup_clustered : require
      layout(buffer_reference) buffer Node;
      layout(buffer_reference, row_major) buffer Node { dmat2x3 matrix; Node next; };
      layout(push_constant) uniform Start { Node first; };
      void main() { first.next.matrix[1] = subgroupClusteredAdd(first.matrix * dvec2(1, 2), 4); })"),
                                             lowering_doubles(level))
                                         .spirv);
    EXPECT_EQ(count_of(text, "OpTypeMatrix") + count_of(text, "RowMajor") + count_of(text, "OpLoopMerge"), 0);
  }
}

FLOAT64_TEST(Float64Module, VertexAttributesKeepTheirLocations) {
  const CompileResult result = lowered(glsl(R"(
    layout(location = 0) in dvec3 three;
    layout(location = 2) in dmat2x4 matrix;
    void main() { gl_Position = vec4(matrix * three.xz); })"),
                                       lowering_doubles(OptimizationLevel::none, Stage::vertex));
  for (const char* line : {"%three Location 0", "%three_z Location 1", "%matrix Location 2"})
    EXPECT_EQ(count_of(text_of(result.spirv), line), 1) << line;
  for (const char* note : {"from R64G64B64_SFLOAT to R32G32B32A32_UINT", "from R64G64B64A64_SFLOAT"})
    EXPECT_EQ(count_of(messages_of(result), note), 1) << messages_of(result);
}

FLOAT64_TEST(Float64Module, SpecializationConstantsAreSplit) {
  const std::string source = glsl(R"(
    layout(constant_id = 2) const double factor = 0.1lf;
    layout(constant_id = 0) const uint64_t count = 3;
    const float single = float(factor);
    layout(binding = 0) buffer Out { double results[2]; };
    void main() { results[0] = factor * double(count); results[1] = single; })");
  for (const OptimizationLevel level : both_levels) {
    CompileOptions options = lowering_doubles(level);
    options.lower.emplace_back("int64");
    const CompileResult result = lowered(source, options);
    EXPECT_EQ(run(result.spirv, {0, 0}), (std::vector{bits_of(0.1 * 3), bits_of(0.1F)}));
    ASSERT_EQ(result.split_specializations.size(), 2);
    const auto [id, high_word_id] = result.split_specializations[0];
    const U64 third = bits_of(1 / 3.0);
    EXPECT_EQ(run(result.spirv, {0, 0},
                  {{id, runtime::bytes_of(static_cast<std::uint32_t>(third))},
                   {high_word_id, runtime::bytes_of(static_cast<std::uint32_t>(third >> 32))}}),
              (std::vector{bits_of(1), bits_of(1 / 3.0F)}));
  }
}

FLOAT64_TEST(Float64Module, DebugInformationAndPrinting) {
  CompileOptions options = lowering_doubles();
  options.debug_info = true;
  const CompileResult result = lowered(glsl(R"(#extension GL_EXT_debug_printf : require
    layout(binding = 0) buffer Data { dvec2 pair; };
    void main() { debugPrintfEXT("%lf and %v2lf", pair.x, pair); })"),
                                       options);
  EXPECT_EQ(count_of(text_of(result.spirv), "OpString \"%f and %v2f\""), 1);
  EXPECT_EQ(count_of(messages_of(result), "prints each double as a float"), 1);
}

FLOAT64_TEST(Float64Module, FloatControlsGoEvenWithoutTheirTypes) {
  CompileOptions options = lowering_doubles();
  options.lower.emplace_back("float16");
  const std::string source = glsl(R"(#extension GL_EXT_spirv_intrinsics : require
    spirv_execution_mode(capabilities = [4464], 4459, 64);
    spirv_execution_mode(capabilities = [4467], 4462, 16);
    void main() {})");
  const auto controls_in = [](const Spirv& spirv) {
    return count_of(text_of(spirv), "DenormPreserve") + count_of(text_of(spirv), "RoundingModeRTE");
  };
  EXPECT_EQ(controls_in(unlowered(source, options)), 4);
  EXPECT_EQ(controls_in(lowered(source, options).spirv), 0);
}

FLOAT64_TEST(Float64Module, AtomicsAreRefusedByName) {
  expect_refusal(glsl(R"(#extension GL_EXT_shader_atomic_float : require
    layout(binding = 0) buffer Data { double sum; };
    void main() { atomicAdd(sum, 1.0lf); })"),
                 {"cannot lower Float64 in OpAtomicFAddEXT", "64-bit atomics"}, 6, Stage::compute, "float64");
}

}  // namespace
}  // namespace hone::test
