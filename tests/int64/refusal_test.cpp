// What cannot be lowered fails with its cause.
#include "tests/int64/support.hpp"

namespace hone::test {
namespace {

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
    return "#version 450\n#extension GL_ARB_gpu_shader_int64 : require\n"
           "struct Inner { int64_t wide; float f; };\nstruct S {" +
           members + "};\nlayout(location = 0, xfb_offset = 0) out S s;\nvoid main() { s.wide = 2l; }";
  };
  expect_refusal(captured("float f; int64_t wide;"), {"transform feedback"}, 0, Stage::vertex);
  expect_refusal(captured("int64_t wide; Inner inner; float f;"), {"transform feedback"}, 0, Stage::vertex);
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

INT64_TEST(Int64Refusal, ResidencyCodesMustBeWords) {
  expect_refusal(
      assembly(
          {.capabilities = "OpCapability SparseResidency",
           .interface = "%image",
           .decorations = "OpDecorate %image DescriptorSet 0 OpDecorate %image Binding 1",
           .declarations = R"(%uvec2 = OpTypeVector %u32 2 %uvec4 = OpTypeVector %u32 4 %origin = OpConstantNull %uvec2
        %Fetched = OpTypeStruct %u64 %uvec4 %Image = OpTypeImage %u32 2D 0 0 0 1 Unknown
        %to_Image = OpTypePointer UniformConstant %Image %image = OpVariable %to_Image UniformConstant)",
           .body = R"(%loaded = OpLoad %Image %image %fetched = OpImageSparseFetch %Fetched %loaded %origin
        %y = OpCompositeExtract %u64 %fetched 0)"}),
      {"OpImageSparseFetch", "residency codes"});
}

std::string with_outputs(const std::string& entry, const std::string& decorations, const std::string& declarations) {
  return "OpCapability Shader OpCapability Int64 OpCapability Tessellation OpMemoryModel Logical GLSL450 " + entry +
         " OpDecorate %list Location 0 " + decorations + R"(
    %void = OpTypeVoid %signature = OpTypeFunction %void %u64 = OpTypeInt 64 0 %two = OpConstant %u64 2
    %triple = OpTypeVector %u64 3 %List = OpTypeArray %triple %two %to_List = OpTypePointer Output %List )" +
         declarations + " %main = OpFunction %void None %signature %start = OpLabel OpReturn OpFunctionEnd";
}

INT64_TEST(Int64Refusal, AnArrayOfTriplesTakesWholeLocations) {
  expect_refusal(with_outputs(R"(OpEntryPoint Vertex %main "main" %list %beside)",
                              "OpDecorate %beside Location 3 OpDecorate %beside Component 2",
                              "%list = OpVariable %to_List Output %to_u64 = OpTypePointer Output %u64 "
                              "%beside = OpVariable %to_u64 Output"),
                 {"shares a Location"});
}

INT64_TEST(Int64Refusal, SharedOutputsMayStartOnlyAsNull) {
  const auto starting_as = [](const std::string& value) {
    return with_outputs(R"(OpEntryPoint TessellationControl %main "main" %list OpExecutionMode %main OutputVertices 2)",
                        "",
                        "%item = OpConstantComposite %triple %two %two %two %value = " + value +
                            " %list = OpVariable %to_List Output %value");
  };
  expect_refusal(starting_as("OpConstantComposite %List %item %item"), {"initializer"});
  EXPECT_EQ(count_of(text_of(lowered(starting_as("OpConstantNull %List")).spirv), "OpConstantNull"), 2);
}

TEST(Int64Refusal, UnvalidatedClustersNeedASize) {
  CompileOptions options = lowering();
  options.validate = false;
  const CompileResult result =
      compile(assembly({.declarations = "%subgroup = OpConstant %u32 3",
                        .body = "%y = OpGroupNonUniformIMul %u64 %subgroup ClusteredReduce %x"}),
              "shader.spvasm", options);
  EXPECT_EQ(result.status, Status::failed);
  EXPECT_NE(count_of(messages_of(result), "OpGroupNonUniformIMul"), 0) << messages_of(result);
}

}  // namespace
}  // namespace hone::test
