#include "hone/reflection.h"

#include <gtest/gtest.h>

#include "hone/hone.hpp"
#include "hone/reflection.hpp"

namespace {

using Positions = std::vector<std::uint32_t>;

std::vector<std::uint32_t> translate(std::string_view source, std::string_view name) {
  hone::CompileOptions options;
  options.translate_only = true;
  const hone::CompileResult result = hone::compile(source, name, options);
  EXPECT_TRUE(result.ok()) << result.diagnostics.at(0).message;
  return result.spirv;
}

// As DXC writes it, the image does not say whether it holds depth. The assembler gives %first the id 5.
constexpr std::string_view two_entry_points = R"(
  OpCapability Shader OpMemoryModel Logical GLSL450
  OpEntryPoint Fragment %a "a" OpEntryPoint Fragment %b "b"
  OpExecutionMode %a OriginUpperLeft OpExecutionMode %b OriginUpperLeft
  OpName %void "void" OpName %float "float"
  OpDecorate %first Binding 0 OpDecorate %second Binding 1 OpDecorate %third Binding 2
  %void = OpTypeVoid %signature = OpTypeFunction %void %float = OpTypeFloat 32 %vec4 = OpTypeVector %float 4
  %zero = OpConstantNull %float %place = OpConstantNull %vec4
  %image = OpTypeImage %float 2D 2 0 0 1 Unknown %combined = OpTypeSampledImage %image
  %pointer = OpTypePointer UniformConstant %combined %takes_one = OpTypeFunction %void %pointer
  %first = OpVariable %pointer UniformConstant %second = OpVariable %pointer UniformConstant
  %third = OpVariable %pointer UniformConstant
  %compare = OpFunction %void None %takes_one %given = OpFunctionParameter %pointer %start = OpLabel
  %loaded = OpLoad %combined %given %depth = OpImageSampleDrefImplicitLod %float %loaded %place %zero
  %shared = OpLoad %combined %second OpReturn OpFunctionEnd
  %a = OpFunction %void None %signature %a_start = OpLabel
  %call = OpFunctionCall %void %compare %first OpReturn OpFunctionEnd
  %b = OpFunction %void None %signature %b_start = OpLabel
  %literals = OpVectorShuffle %vec4 %place %place 4 5 6 7 OpReturn
  %never_runs = OpLabel %dead = OpLoad %combined %second OpReturn OpFunctionEnd)";

TEST(Reflection, FollowsCallsAndCountsCodeThatCannotRun) {
  const hone::Reflection found = hone::reflect(translate(two_entry_points, "a.spvasm"));
  ASSERT_EQ(found.bindings.size(), 3U);
  EXPECT_EQ(found.bindings[0].entry_points, Positions{0});
  EXPECT_EQ(found.bindings[1].entry_points, (Positions{0, 1}));
  EXPECT_EQ(found.bindings[2].entry_points, Positions{});
  EXPECT_TRUE(found.bindings[0].type.image->is_shadow);
  EXPECT_FALSE(found.bindings[1].type.image->is_shadow);
}

TEST(Reflection, SaysWhyItCannotDescribeAModule) {
  std::vector<std::uint32_t> words = translate(two_entry_points, "a.spvasm");
  words.resize(6);
  EXPECT_NE(hone::reflect(words).error.find("truncated"), std::string::npos);
  const hone_reflection* found = hone_reflect(nullptr, 9);
  EXPECT_NE(found->error, nullptr);
  EXPECT_EQ(found->binding_count, 0U);
  hone_reflection_destroy(found);
}

TEST(Reflection, ReachesC) {
  const std::vector<std::uint32_t> words = translate(R"(#version 450
    layout(local_size_x_id = 3, local_size_x = 8) in;
    layout(constant_id = 7) const int count = 5;
    layout(set = 2, binding = 4) uniform Table { layout(row_major) mat2x3 turn; vec4 rows[count + 1]; };
    layout(binding = 1, rg16f) uniform writeonly image3D targets[2];
    void main() { imageStore(targets[1], ivec3(0), rows[0]); })",
                                                     "a.comp");
  const hone_reflection* found = hone_reflect(words.data(), words.size());
  ASSERT_EQ(found->binding_count, 2U);
  EXPECT_EQ(found->entry_points[0]->workgroup_size[0]->value, 8U);
  EXPECT_EQ(found->entry_points[0]->workgroup_size[0]->specialization_id, 3U);
  EXPECT_EQ(found->entry_points[0]->workgroup_size[1]->specialization_id, HONE_ABSENT);

  const hone_binding& targets = *found->bindings[0];
  EXPECT_STREQ(targets.variable->name, "targets");
  EXPECT_EQ(targets.descriptor_type, 3U);  // VK_DESCRIPTOR_TYPE_STORAGE_IMAGE
  EXPECT_EQ(targets.count, 2U);
  EXPECT_FALSE(targets.is_readable);
  EXPECT_EQ(targets.variable->type->image->format, 83U);  // VK_FORMAT_R16G16_SFLOAT

  const hone_binding& table = *found->bindings[1];
  EXPECT_EQ(std::pair(table.set, table.binding), std::pair(2U, 4U));
  const hone_type& block = *table.variable->type;
  EXPECT_EQ(block.size, 48U + 6 * 16);
  EXPECT_TRUE(block.members[0]->is_row_major);
  EXPECT_EQ(std::pair(block.members[0]->type->columns, block.members[0]->type->components), std::pair(2U, 3U));
  const hone_array_dimension& rows = *block.members[1]->type->array[0];
  EXPECT_EQ(std::tuple(rows.length->value, rows.length->is_computed, rows.stride), std::tuple(6U, true, 16U));
  hone_reflection_destroy(found);
}

}  // namespace
