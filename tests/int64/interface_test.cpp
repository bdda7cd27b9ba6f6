// Stage inputs and outputs.
#include "tests/int64/support.hpp"

namespace hone::test {
namespace {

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

INT64_TEST(Int64Interface, TwoScalarsInALocationAreOneAttribute) {
  const CompileResult result = lowered(glsl(R"(
    layout(location = 0, component = 0) in uint64_t a;
    layout(location = 0, component = 2) in uint64_t b;
    void main() { gl_Position = vec4(a + b); })"),
                                       lowering(OptimizationLevel::none, Stage::vertex));
  EXPECT_EQ(count_of(messages_of(result), "from R64G64_UINT to R32G32B32A32_UINT"), 2) << messages_of(result);
}

}  // namespace
}  // namespace hone::test
