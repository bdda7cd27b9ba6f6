// The routes of graphics, mesh and ray tracing shaders, and 64-bit vertex attributes.

#include <array>
#include <thread>

#include "runtime/device/calls.hpp"
#include "tests/layer/fixture.hpp"

namespace hone::testing {
namespace {

using runtime::count_of;

// For a member that Vulkan says is ignored.
template <typename T>
const T* wild_pointer() {
  return reinterpret_cast<const T*>(alignof(T));
}

// The state for drawing into one pixel with no attachments.
struct Drawing {
  explicit Drawing(VkPipelineLayout layout) { info.layout = layout; }
  Drawing(const Drawing&) = delete;

  VkViewport viewport{0, 0, 1, 1, 0, 1};
  VkRect2D pixel{{0, 0}, {1, 1}};
  VkPipelineVertexInputStateCreateInfo input{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  VkPipelineInputAssemblyStateCreateInfo points{VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO};
  VkPipelineViewportStateCreateInfo view{
      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &pixel};
  VkPipelineRasterizationStateCreateInfo raster{.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                                                .lineWidth = 1};
  VkPipelineMultisampleStateCreateInfo samples{VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, nullptr, 0,
                                               VK_SAMPLE_COUNT_1_BIT};
  VkPipelineDepthStencilStateCreateInfo depth{VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO};
  VkPipelineColorBlendStateCreateInfo blend{VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO};
  VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                    .pVertexInputState = &input,
                                    .pInputAssemblyState = &points,
                                    .pViewportState = &view,
                                    .pRasterizationState = &raster,
                                    .pMultisampleState = &samples,
                                    .pDepthStencilState = &depth,
                                    .pColorBlendState = &blend};
};

class GraphicsRoute : public Int64Test {
 protected:
  using Stages = std::vector<VkPipelineShaderStageCreateInfo>;
  static constexpr std::uint32_t first_vertex_slot = 32;
  static constexpr std::uint32_t first_copied_slot = 8;
  static constexpr std::uint32_t attribute_values = 11;

  VkPipelineShaderStageCreateInfo stage(VkShaderStageFlagBits bit, const char* name, std::string_view body) {
    return stage_info(bit, app->make_module(specializable_shader(name, body)), &constants.info);
  }

  // A 64-bit value also crosses from one stage to the next, into slot 3.
  VkPipelineShaderStageCreateInfo vertex_stage(const std::string& inputs = "", const std::string& copies = "") {
    return stage(VK_SHADER_STAGE_VERTEX_BIT, "a.vert",
                 inputs + R"(
      layout(location = 0) flat out uint64_t carried;
      void main() { record(1); carried = factor; gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 1; )" +
                     copies + "}");
  }

  VkPipelineShaderStageCreateInfo fragment_stage() {
    return stage(VK_SHADER_STAGE_FRAGMENT_BIT, "a.frag",
                 "layout(location = 0) flat in uint64_t carried; void main() { record(2); memory[3] = carried; }");
  }

  VkPipeline create(VkGraphicsPipelineCreateInfo info, const Stages& stages = {}) {
    if (!stages.empty()) {
      info.stageCount = count_of(stages);
      info.pStages = stages.data();
    }
    VkPipeline pipeline = VK_NULL_HANDLE;
    runtime::check(vkCreateGraphicsPipelines(app->device, {}, 1, &info, nullptr, &pipeline), "create a pipeline");
    return app->keep(pipeline);
  }

  VkPipeline create_library(VkGraphicsPipelineCreateInfo info, VkGraphicsPipelineLibraryFlagsEXT part,
                            const Stages& stages = {}) {
    const VkGraphicsPipelineLibraryCreateInfoEXT parts{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT,
                                                       nullptr, part};
    info.pNext = &parts;
    info.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
    return create(info, stages);
  }

  // With `leaves_junk`, each create info has wild pointers in the members that its part does not use.
  VkPipeline create_from_libraries(const Drawing& drawing, const VkPipelineShaderStageCreateInfo& vertex,
                                   bool leaves_junk = false) {
    VkGraphicsPipelineCreateInfo without_stages = drawing.info, without_input = drawing.info;
    VkGraphicsPipelineCreateInfo linked{.sType = drawing.info.sType, .layout = app->layout};
    if (leaves_junk) {
      linked.stageCount = without_stages.stageCount = 2;
      linked.pStages = without_stages.pStages = wild_pointer<VkPipelineShaderStageCreateInfo>();
      linked.pVertexInputState = without_input.pVertexInputState = wild_pointer<VkPipelineVertexInputStateCreateInfo>();
    } else {
      without_input.pVertexInputState = nullptr;
    }
    VkGraphicsPipelineCreateInfo with_neither = without_stages;
    with_neither.pVertexInputState = without_input.pVertexInputState;
    const std::array libraries{
        create_library(without_stages, VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT),
        create_library(without_input, VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT, {vertex}),
        create_library(without_input, VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT, {fragment_stage()}),
        create_library(with_neither, VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT)};
    const VkPipelineLibraryCreateInfoKHR link{VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR, nullptr, 4,
                                              libraries.data()};
    linked.pNext = &link;
    return create(linked);
  }

  static void draw_point(VkCommandBuffer commands) { vkCmdDraw(commands, 1, 1, 0, 0); }

  void draw_and_check(VkPipeline pipeline, const std::function<void(VkCommandBuffer)>& draw = draw_point) {
    app->run(VK_PIPELINE_BIND_POINT_GRAPHICS, [&](VkCommandBuffer commands) {
      const VkRenderingInfo rendering{VK_STRUCTURE_TYPE_RENDERING_INFO, nullptr, 0, {{0, 0}, {1, 1}}, 1};
      const VkDeviceSize offset = first_vertex_slot * sizeof(std::uint64_t);
      vkCmdBeginRendering(commands, &rendering);
      vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
      vkCmdBindVertexBuffers(commands, 0, 1, &app->buffer, &offset);
      draw(commands);
      vkCmdEndRendering(commands);
    });
    EXPECT_EQ(app->memory[1], constants.expected(1));
    EXPECT_EQ(app->memory[2], constants.expected(2));
    EXPECT_EQ(app->memory[3], constants.factor);
  }

  Constants constants;
};
INSTANTIATE_TEST_SUITE_P(, GraphicsRoute, ::testing::Values(Int64::native, Int64::missing),
                         ::testing::PrintToStringParamName());

TEST_P(GraphicsRoute, Pipeline) {
  start();
  draw_and_check(create(Drawing(app->layout).info, {vertex_stage(), fragment_stage()}));
  expect_compiled(2);
}

TEST_P(GraphicsRoute, Libraries) {
  start();
  SKIP_WITHOUT("VK_EXT_graphics_pipeline_library");
  draw_and_check(create_from_libraries(Drawing(app->layout), vertex_stage()));
  expect_compiled(2);
}

TEST_P(GraphicsRoute, MembersThatALibraryDoesNotUseAreNotRead) {
  start({hone_layer, probe_layer});
  SKIP_WITHOUT("VK_EXT_graphics_pipeline_library");
  draw_and_check(create_from_libraries(Drawing(app->layout), vertex_stage(), true));
  expect_compiled(2);
}

TEST_P(GraphicsRoute, TaskAndMesh) {
  // The validation layer reads a mesh pipeline's vertex input state, which Hone must not.
  for (const bool validates : {true, false}) {
    validates ? start() : start({hone_layer, probe_layer});
    SKIP_WITHOUT("VK_EXT_mesh_shader");
    const Stages stages{
        stage(VK_SHADER_STAGE_TASK_BIT_EXT, "a.task", "void main() { record(4); EmitMeshTasksEXT(1, 1, 1); }"),
        stage(VK_SHADER_STAGE_MESH_BIT_EXT, "a.mesh", R"(
        layout(triangles, max_vertices = 3, max_primitives = 1) out;
        layout(location = 0) flat out uint64_t carried[];
        void main() {
          record(1);
          SetMeshOutputsEXT(3, 1);
          for (int i = 0; i < 3; ++i) {
            gl_MeshVerticesEXT[i].gl_Position = vec4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1);
            carried[i] = factor;
          }
          gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
        })"),
        fragment_stage()};
    Drawing drawing(app->layout);
    drawing.info.pVertexInputState = validates ? nullptr : wild_pointer<VkPipelineVertexInputStateCreateInfo>();
    draw_and_check(create(drawing.info, stages),
                   [&](VkCommandBuffer commands) { HONE_COMMAND(*app, vkCmdDrawMeshTasksEXT)(commands, 1, 1, 1); });
    EXPECT_EQ(app->memory[4], constants.expected(4));
    expect_compiled(3);
  }
}

TEST_P(GraphicsRoute, ShaderGroupsOfNvidia) {
  start({hone_layer, probe_layer});
  const std::array stages{vertex_stage(), fragment_stage()};
  Drawing drawing(app->layout);
  const VkGraphicsShaderGroupCreateInfoNV group{VK_STRUCTURE_TYPE_GRAPHICS_SHADER_GROUP_CREATE_INFO_NV, nullptr, 2,
                                                stages.data(), &drawing.input};
  const VkGraphicsPipelineShaderGroupsCreateInfoNV groups{
      VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_SHADER_GROUPS_CREATE_INFO_NV, nullptr, 1, &group};
  drawing.info.pNext = &groups;
  drawing.info.stageCount = 2;
  drawing.info.pStages = stages.data();
  VkPipeline pipeline = VK_NULL_HANDLE;
  EXPECT_EQ(vkCreateGraphicsPipelines(app->device, {}, 1, &drawing.info, nullptr, &pipeline),
            VK_PIPELINE_COMPILE_REQUIRED);
  expect_compiled(4);
}

class VertexFormats : public GraphicsRoute {
 protected:
  // Copies every component of the attributes to memory.
  VkPipelineShaderStageCreateInfo copying_stage() {
    for (std::uint32_t index = 0; index < attribute_values; ++index) {
      app->memory[first_vertex_slot + index] = 0x8123'4567'89ab'cdef * (index + 1);
    }
    std::string copies;
    std::uint32_t slot = first_copied_slot;
    for (const char* value : {"a", "b.x", "b.y", "c.x", "c.y", "c.z", "d.x", "d.y", "d.z", "d.w", "packUint2x32(e)"}) {
      copies += "memory[" + std::to_string(slot++) + "] = uint64_t(" + value + ");";
    }
    return vertex_stage(R"(
      layout(location = 0) in int64_t a;
      layout(location = 1) in u64vec2 b;
      layout(location = 2) in i64vec3 c;
      layout(location = 4) in u64vec4 d;
      layout(location = 6) in uvec2 e;)",
                        copies);
  }

  void use_static_attributes(Drawing& drawing) const {
    drawing.input = {drawing.input.sType, nullptr, 0, 1, &binding, count_of(attributes), attributes.data()};
  }

  void expect_attributes_copied() {
    for (std::uint32_t index = 0; index < attribute_values; ++index) {
      EXPECT_EQ(app->memory[first_copied_slot + index], app->memory[first_vertex_slot + index]) << "value " << index;
    }
    expect_compiled(2);
  }

  VkVertexInputBindingDescription binding{0, attribute_values * 8};
  // The second format is wider than its input, so that the Location after it is taken.
  std::vector<VkVertexInputAttributeDescription> attributes{{0, 0, VK_FORMAT_R64_SINT, 0},
                                                            {1, 0, VK_FORMAT_R64G64B64_UINT, 8},
                                                            {2, 0, VK_FORMAT_R64G64B64_SINT, 24},
                                                            {4, 0, VK_FORMAT_R64G64B64A64_UINT, 48},
                                                            {6, 0, VK_FORMAT_R32G32_UINT, 80}};
};
INSTANTIATE_TEST_SUITE_P(, VertexFormats, ::testing::Values(Int64::missing, Int64::forced),
                         ::testing::PrintToStringParamName());

TEST_P(VertexFormats, StaticState) {
  start();
  Drawing drawing(app->layout);
  use_static_attributes(drawing);
  draw_and_check(create(drawing.info, {copying_stage(), fragment_stage()}));
  expect_attributes_copied();
}

TEST_P(VertexFormats, StateInALibrary) {
  start();
  SKIP_WITHOUT("VK_EXT_graphics_pipeline_library");
  Drawing drawing(app->layout);
  use_static_attributes(drawing);
  draw_and_check(create_from_libraries(drawing, copying_stage()));
  expect_attributes_copied();
}

TEST_P(VertexFormats, DynamicState) {
  start();
  SKIP_WITHOUT("VK_EXT_vertex_input_dynamic_state");
  const VkDynamicState state = VK_DYNAMIC_STATE_VERTEX_INPUT_EXT;
  const VkPipelineDynamicStateCreateInfo dynamic{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0, 1,
                                                 &state};
  Drawing drawing(app->layout);
  drawing.info.pDynamicState = &dynamic;
  drawing.info.pVertexInputState = nullptr;
  const VkVertexInputBindingDescription2EXT binding2{
      VK_STRUCTURE_TYPE_VERTEX_INPUT_BINDING_DESCRIPTION_2_EXT, nullptr, 0, binding.stride, {}, 1};
  std::vector<VkVertexInputAttributeDescription2EXT> attributes2;
  attributes2.reserve(attributes.size());
  for (const VkVertexInputAttributeDescription& a : attributes) {
    attributes2.push_back(
        {VK_STRUCTURE_TYPE_VERTEX_INPUT_ATTRIBUTE_DESCRIPTION_2_EXT, nullptr, a.location, 0, a.format, a.offset});
  }
  draw_and_check(create(drawing.info, {copying_stage(), fragment_stage()}), [&](VkCommandBuffer commands) {
    HONE_COMMAND(*app, vkCmdSetVertexInputEXT)(commands, 1, &binding2, count_of(attributes2), attributes2.data());
    draw_point(commands);
  });
  expect_attributes_copied();
}

class RayTracingRoute : public GraphicsRoute {
 protected:
  void describe_pipeline() {
    stages_ = {stage(VK_SHADER_STAGE_RAYGEN_BIT_KHR, "a.rgen",
                     "layout(location = 0) callableDataEXT uint slot; void main() { record(1); slot = 2; "
                     "executeCallableEXT(0, 0); }"),
               stage(VK_SHADER_STAGE_CALLABLE_BIT_KHR, "a.rcall",
                     "layout(location = 0) callableDataInEXT uint slot; void main() { record(slot); }")};
    for (std::uint32_t index = 0; index < 2; ++index) {
      groups_[index] = {VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
                        nullptr,
                        VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR,
                        index,
                        VK_SHADER_UNUSED_KHR,
                        VK_SHADER_UNUSED_KHR,
                        VK_SHADER_UNUSED_KHR};
    }
    info = {
        VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR, nullptr, 0, 2, stages_.data(), 2, groups_.data(), 1};
    info.layout = app->layout;
  }

  void trace_and_check(VkPipeline pipeline) {
    constexpr VkDeviceSize handle_size = 32, spacing = 1024;
    const VkBufferDeviceAddressInfo buffer{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr, app->buffer};
    const VkDeviceAddress base = vkGetBufferDeviceAddress(app->device, &buffer);
    std::array<VkStridedDeviceAddressRegionKHR, 3> tables{};
    for (std::uint32_t group = 0; group < 2; ++group) {
      const VkDeviceAddress address = (base / spacing + 2 + group) * spacing;
      HONE_COMMAND(*app, vkGetRayTracingShaderGroupHandlesKHR)(app->device, pipeline, group, 1, handle_size,
                                                               &app->memory[(address - base) / 8]);
      tables[group] = {address, handle_size, handle_size};
    }
    app->run(VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, [&](VkCommandBuffer commands) {
      const auto& [generation, callable, none] = tables;
      vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, app->keep(pipeline));
      HONE_COMMAND(*app, vkCmdTraceRaysKHR)(commands, &generation, &none, &none, &callable, 1, 1, 1);
    });
    EXPECT_EQ(app->memory[1], constants.expected(1));
    EXPECT_EQ(app->memory[2], constants.expected(2));
    expect_compiled(2);
  }

  VkRayTracingPipelineCreateInfoKHR info{};

 private:
  Stages stages_;
  std::array<VkRayTracingShaderGroupCreateInfoKHR, 2> groups_{};
};
INSTANTIATE_TEST_SUITE_P(, RayTracingRoute, ::testing::Values(Int64::native, Int64::missing),
                         ::testing::PrintToStringParamName());

TEST_P(RayTracingRoute, Pipeline) {
  start();
  SKIP_WITHOUT("VK_KHR_ray_tracing_pipeline");
  describe_pipeline();
  VkPipeline pipeline = VK_NULL_HANDLE;
  ASSERT_EQ(HONE_COMMAND(*app, vkCreateRayTracingPipelinesKHR)(app->device, {}, {}, 1, &info, nullptr, &pipeline),
            VK_SUCCESS);
  trace_and_check(pipeline);
}

TEST_P(RayTracingRoute, DeferredCreationReadsItsInputsLater) {
  // The validation layer's own copies would hide a structure that Hone freed too early.
  for (const bool validates : {true, false}) {
    validates ? start() : start({hone_layer, probe_layer});
    SKIP_WITHOUT("VK_KHR_ray_tracing_pipeline");
    describe_pipeline();
    VkDeferredOperationKHR operation = VK_NULL_HANDLE;
    ASSERT_EQ(HONE_COMMAND(*app, vkCreateDeferredOperationKHR)(app->device, nullptr, &operation), VK_SUCCESS);
    VkPipeline pipeline = VK_NULL_HANDLE;
    ASSERT_EQ(
        HONE_COMMAND(*app, vkCreateRayTracingPipelinesKHR)(app->device, operation, {}, 1, &info, nullptr, &pipeline),
        VK_OPERATION_DEFERRED_KHR);
    EXPECT_EQ(HONE_COMMAND(*app, vkDeferredOperationJoinKHR)(app->device, operation), VK_SUCCESS);
    EXPECT_EQ(HONE_COMMAND(*app, vkGetDeferredOperationResultKHR)(app->device, operation), VK_SUCCESS);
    HONE_COMMAND(*app, vkDestroyDeferredOperationKHR)(app->device, operation, nullptr);
    EXPECT_EQ(probe().modules.size(), 2U) << "only the application's own should be left";
    trace_and_check(pipeline);
  }
}

TEST_P(RayTracingRoute, DeferredWorkIsDoneByTheThreadsThatJoin) {
  set_variable("VK_HONE_LOG_LEVEL", "info");
  start({hone_layer, probe_layer});
  SKIP_WITHOUT("VK_KHR_ray_tracing_pipeline");
  describe_pipeline();
  VkDeferredOperationKHR operation = VK_NULL_HANDLE;
  ASSERT_EQ(HONE_COMMAND(*app, vkCreateDeferredOperationKHR)(app->device, nullptr, &operation), VK_SUCCESS);
  const auto join = [&] { return HONE_COMMAND(*app, vkDeferredOperationJoinKHR)(app->device, operation); };
  const auto result = [&] { return HONE_COMMAND(*app, vkGetDeferredOperationResultKHR)(app->device, operation); };
  const auto concurrency = [&] {
    return HONE_COMMAND(*app, vkGetDeferredOperationMaxConcurrencyKHR)(app->device, operation);
  };
  VkPipeline pipeline = VK_NULL_HANDLE;
  const auto defer = [&] {
    return HONE_COMMAND(*app, vkCreateRayTracingPipelinesKHR)(app->device, operation, {}, 1, &info, nullptr, &pipeline);
  };

  info.flags = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;
  ASSERT_EQ(defer(), VK_OPERATION_DEFERRED_KHR);
  EXPECT_EQ(join(), VK_SUCCESS);
  EXPECT_EQ(result(), VK_PIPELINE_COMPILE_REQUIRED);

  info.flags = 0;
  ASSERT_EQ(defer(), VK_OPERATION_DEFERRED_KHR);
  EXPECT_EQ(log().find("shader "), std::string::npos);
  EXPECT_EQ(result(), VK_NOT_READY);
  EXPECT_GT(concurrency(), 0U);
  // The driver's part falls to a second thread.
  probe().while_joined = [&] {
    std::thread([&] { EXPECT_EQ(join(), VK_THREAD_DONE_KHR); }).join();
    EXPECT_EQ(result(), VK_NOT_READY);
  };
  EXPECT_EQ(join(), VK_SUCCESS);
  EXPECT_EQ(result(), VK_SUCCESS);
  EXPECT_EQ(concurrency(), 0U);
  EXPECT_TRUE(contains(log(), "(ray_generation main)"));
  trace_and_check(pipeline);

  // The operation then goes to a command that the layer leaves alone.
  ASSERT_EQ(HONE_COMMAND(*app, vkCopyAccelerationStructureKHR)(app->device, operation, nullptr),
            VK_OPERATION_DEFERRED_KHR);
  EXPECT_EQ(join(), VK_SUCCESS);
  EXPECT_EQ(result(), VK_ERROR_OUT_OF_DEVICE_MEMORY);
  HONE_COMMAND(*app, vkDestroyDeferredOperationKHR)(app->device, operation, nullptr);
}

TEST_P(RayTracingRoute, PipelineOfNvidia) {
  start({hone_layer, probe_layer});
  describe_pipeline();
  const VkRayTracingPipelineCreateInfoNV nvidia{VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_NV, nullptr, 0, 2,
                                                info.pStages};
  VkPipeline pipeline = VK_NULL_HANDLE;
  EXPECT_EQ(HONE_COMMAND(*app, vkCreateRayTracingPipelinesNV)(app->device, {}, 1, &nvidia, nullptr, &pipeline),
            VK_PIPELINE_COMPILE_REQUIRED);
  expect_compiled(2);
}

}  // namespace
}  // namespace hone::testing
