#include "runtime/script/execute/graphics.hpp"

#include <algorithm>

#include "runtime/layer/word_attributes.hpp"
#include "runtime/script/execute/requirements.hpp"

namespace hone::script {
namespace {

using runtime::count_of;

constexpr std::uint32_t corner_count = 4;

void require_features(const runtime::Context& context, const GraphicsState& state) {
  const auto is_dual_source = [](VkBlendFactor factor) { return factor >= VK_BLEND_FACTOR_SRC1_COLOR; };
  const std::pair<bool, const char*> needs[] = {
      {state.raster.depthClampEnable, "depthClamp"},
      {state.raster.depthBiasClamp != 0, "depthBiasClamp"},
      {state.raster.polygonMode != VK_POLYGON_MODE_FILL, "fillModeNonSolid"},
      {state.raster.lineWidth != 1, "wideLines"},
      {state.depth.depthBoundsTestEnable, "depthBounds"},
      {state.logic_op_enable, "logicOp"},
      {state.blend.colorBlendOp > VK_BLEND_OP_MAX, "VK_EXT_blend_operation_advanced"},
      {is_dual_source(std::max({state.blend.srcColorBlendFactor, state.blend.dstColorBlendFactor,
                                state.blend.srcAlphaBlendFactor, state.blend.dstAlphaBlendFactor})),
       "dualSrcBlend"},
  };
  for (const auto& [is_used, feature] : needs) {
    if (is_used) require(context, feature);
  }
  if (!(context.queue_properties().queueFlags & VK_QUEUE_GRAPHICS_BIT)) throw Unsupported("a graphics queue");
  if (state.colors.back().location >= context.limits().maxColorAttachments) {
    throw Unsupported("a colour attachment at location " + std::to_string(state.colors.back().location));
  }
}

// Two coordinates for each vertex: one rectangle's corners, or two triangles for each cell.
std::vector<float> grid_vertices(const Grid& grid, VkPrimitiveTopology topology) {
  std::vector<float> vertices;
  const auto add = [&](std::uint32_t column, std::uint32_t row) {
    vertices.push_back(grid.x + grid.width / static_cast<float>(grid.columns) * static_cast<float>(column));
    vertices.push_back(grid.y + grid.height / static_cast<float>(grid.rows) * static_cast<float>(row));
  };
  if (topology != VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST) {
    for (const auto& [column, row] : {std::pair{0, 1}, {0, 0}, {1, 1}, {1, 0}}) add(column, row);
    return vertices;
  }
  for (std::uint32_t row = 0; row < grid.rows; ++row) {
    for (std::uint32_t column = 0; column < grid.columns; ++column) {
      for (const auto& [right, down] : {std::pair{1, 1}, {0, 1}, {0, 0}, {1, 1}, {0, 0}, {1, 0}})
        add(column + right, row + down);
    }
  }
  return vertices;
}

VkIndexType index_type(const runtime::Context& context, const Layout& layout) {
  if (layout.fields.size() == 1 && !layout.fields[0].is_float()) {
    if (layout.stride == 4) return VK_INDEX_TYPE_UINT32;
    if (layout.stride == 2) return VK_INDEX_TYPE_UINT16;
    if (layout.stride == 1) {
      require(context, "indexTypeUint8");
      return VK_INDEX_TYPE_UINT8_EXT;
    }
  }
  throw std::invalid_argument("indices cannot have the type " + layout.name);
}

}  // namespace

const Renderer::Target& Renderer::prepare_target(Index pipeline) {
  const GraphicsState& state = session_.script.pipelines[pipeline].graphics;
  std::vector<VkAttachmentDescription> descriptions;
  std::vector<VkImageView> views;
  const auto attach = [&](const Attachment& attachment, Access access = Access::write) {
    const Buffer& buffer = session_.script.buffers[attachment.buffer];
    views.push_back(session_.storage.attachment_view(attachment, access));
    // Zero is "load" and "store" for every aspect.
    descriptions.push_back({.format = buffer.layout->format,
                            .samples = buffer.image.samples,
                            .initialLayout = image_layout,
                            .finalLayout = image_layout});
    return VkAttachmentReference{count_of(views) - 1, image_layout};
  };
  const VkAttachmentReference unused{VK_ATTACHMENT_UNUSED};
  std::vector colors(state.colors.back().location + 1, unused);
  std::vector resolves = colors;
  for (std::size_t i = 0; i < state.colors.size(); ++i) {
    colors[state.colors[i].location] = attach(state.colors[i]);
    if (i < state.resolves.size()) resolves[state.colors[i].location] = attach(state.resolves[i]);
  }
  const VkAttachmentReference depth = state.depth_stencil ? attach(*state.depth_stencil) : unused;
  std::vector<VkAttachmentReference> inputs;
  for (const Binding& binding : session_.script.pipelines[pipeline].bindings) {
    if (binding.type != VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT) continue;
    const Buffer& input = session_.script.buffers[*binding.buffer];
    if (input.image.extent.width < state.size.width || input.image.extent.height < state.size.height ||
        input.image.extent.depth != 1) {
      throw std::invalid_argument("input attachment " + input.name + " is no image of the framebuffer's size");
    }
    inputs.resize(std::max<std::size_t>(inputs.size(), binding.input_attachment + 1), unused);
    inputs[binding.input_attachment] = attach({*binding.buffer}, Access::read);
  }
  if (inputs.size() > session_.context.limits().maxPerStageDescriptorInputAttachments) {
    throw Unsupported(std::to_string(inputs.size()) + " input attachments");
  }

  Target& target = targets_[pipeline];
  if (target.pass) return target;
  const VkSubpassDescription subpass{.inputAttachmentCount = count_of(inputs),
                                     .pInputAttachments = inputs.data(),
                                     .colorAttachmentCount = count_of(colors),
                                     .pColorAttachments = colors.data(),
                                     .pResolveAttachments = state.resolves.empty() ? nullptr : resolves.data(),
                                     .pDepthStencilAttachment = state.depth_stencil ? &depth : nullptr};
  target.pass = session_.objects.create(vkCreateRenderPass, vkDestroyRenderPass,
                                        {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                         .attachmentCount = count_of(descriptions),
                                         .pAttachments = descriptions.data(),
                                         .subpassCount = 1,
                                         .pSubpasses = &subpass});
  target.framebuffer = session_.objects.create(vkCreateFramebuffer, vkDestroyFramebuffer,
                                               {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                                .renderPass = target.pass,
                                                .attachmentCount = count_of(views),
                                                .pAttachments = views.data(),
                                                .width = state.size.width,
                                                .height = state.size.height,
                                                .layers = 1});
  return target;
}

VkPipeline Renderer::create_pipeline(const Draw& draw, VkRenderPass pass, VkPipelineLayout layout) {
  const Pipeline& pipeline = session_.script.pipelines[draw.pipeline];
  const GraphicsState& state = pipeline.graphics;
  const bool tessellates =
      std::ranges::count(pipeline.stages, VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, &PipelineStage::stage);
  if (tessellates != (draw.topology == VK_PRIMITIVE_TOPOLOGY_PATCH_LIST)) {
    throw std::invalid_argument("patches and tessellation shaders go only with each other");
  }
  const std::vector<VkPipelineShaderStageCreateInfo> stages = session_.create_stages(pipeline);

  const spirv::TypeFeatures emulated = session_.emulated_in(pipeline);
  const SharedLayout corner = format_layout("R32G32_SFLOAT");
  std::vector<VkVertexInputBindingDescription> bindings;
  std::vector<VkVertexInputAttributeDescription> attributes;
  for (const VertexInput& input :
       draw.grid ? std::vector<VertexInput>{{.layout = corner, .stride = corner->stride}} : state.vertex_inputs) {
    if (!layer::word_formats(input.layout->format, emulated)) {
      require_buffer_format(session_.context, *input.layout, VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT, "vertex data");
    }
    attributes.push_back({input.location, count_of(bindings), input.layout->format, 0});
    bindings.push_back({count_of(bindings), input.stride, input.rate});
  }
  attributes = layer::word_attributes<VkVertexInputAttributeDescription>(
      attributes, emulated, session_.context.limits().maxVertexInputAttributes);
  const VkPipelineVertexInputStateCreateInfo vertex_input{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = count_of(bindings),
      .pVertexBindingDescriptions = bindings.data(),
      .vertexAttributeDescriptionCount = count_of(attributes),
      .pVertexAttributeDescriptions = attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = draw.topology,
      .primitiveRestartEnable = state.primitive_restart};
  const VkPipelineTessellationStateCreateInfo tessellation{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
      .patchControlPoints = draw.grid ? corner_count : state.patch_control_points};
  const VkRect2D scissor{{}, state.size};
  const VkViewport viewport = state.viewport.value_or(
      VkViewport{0, 0, static_cast<float>(state.size.width), static_cast<float>(state.size.height), 0, 1});
  const VkPipelineViewportStateCreateInfo viewports{.sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                                    .viewportCount = 1,
                                                    .pViewports = &viewport,
                                                    .scissorCount = 1,
                                                    .pScissors = &scissor};
  const VkPipelineMultisampleStateCreateInfo multisample{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = session_.script.buffers[state.colors[0].buffer].image.samples};
  const std::vector blends(state.colors.back().location + 1, state.blend);
  const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                  .logicOpEnable = state.logic_op_enable,
                                                  .logicOp = state.logic_op,
                                                  .attachmentCount = count_of(blends),
                                                  .pAttachments = blends.data()};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .stageCount = count_of(stages),
                                          .pStages = stages.data(),
                                          .pVertexInputState = &vertex_input,
                                          .pInputAssemblyState = &assembly,
                                          .pTessellationState = tessellates ? &tessellation : nullptr,
                                          .pViewportState = &viewports,
                                          .pRasterizationState = &state.raster,
                                          .pMultisampleState = &multisample,
                                          .pDepthStencilState = &state.depth,
                                          .pColorBlendState = &blend,
                                          .layout = layout,
                                          .renderPass = pass};
  VkPipeline handle = VK_NULL_HANDLE;
  runtime::check(vkCreateGraphicsPipelines(session_.context.device(), VK_NULL_HANDLE, 1, &info, nullptr, &handle),
                 "create the graphics pipeline");
  return session_.objects.own(handle, vkDestroyPipeline);
}

void Renderer::draw(const Draw& draw) {
  const GraphicsState& state = session_.script.pipelines[draw.pipeline].graphics;
  require_features(session_.context, state);
  const runtime::Bindings& bindings = session_.prepare_bindings(draw.pipeline);
  const Target& target = prepare_target(draw.pipeline);
  VkPipeline& pipeline = pipelines_[{draw.pipeline, draw.topology, draw.grid.has_value()}];
  if (!pipeline) pipeline = create_pipeline(draw, target.pass, bindings.layout);

  runtime::Objects temporaries(session_.context);
  std::vector<VkBuffer> buffers;
  std::vector<VkDeviceSize> offsets;
  std::uint32_t count = draw.count;
  if (draw.grid) {
    const std::vector<float> vertices = grid_vertices(*draw.grid, draw.topology);
    buffers = {temporaries.buffer(std::as_bytes(std::span(vertices))).handle};
    offsets = {0};
    count = count_of(vertices) / 2;
  } else {
    for (const VertexInput& input : state.vertex_inputs) {
      buffers.push_back(session_.storage.buffer(input.buffer, Access::read).handle);
      offsets.push_back(input.offset);
    }
  }
  VkBuffer indices = draw.is_indexed ? session_.storage.buffer(*state.indices, Access::read).handle : VK_NULL_HANDLE;

  session_.submit_run([&](VkCommandBuffer commands) {
    const VkRenderPassBeginInfo begin{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                      .renderPass = target.pass,
                                      .framebuffer = target.framebuffer,
                                      .renderArea = {{}, state.size}};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    bindings.bind(commands, VK_PIPELINE_BIND_POINT_GRAPHICS);
    if (!buffers.empty()) vkCmdBindVertexBuffers(commands, 0, count_of(buffers), buffers.data(), offsets.data());
    if (indices) {
      vkCmdBindIndexBuffer(commands, indices, 0,
                           index_type(session_.context, *session_.script.buffers[*state.indices].layout));
      vkCmdDrawIndexed(commands, count, draw.instance_count, 0, static_cast<std::int32_t>(draw.first),
                       draw.first_instance);
    } else {
      vkCmdDraw(commands, count, draw.instance_count, draw.first, draw.first_instance);
    }
    vkCmdEndRenderPass(commands);
  });
}

}  // namespace hone::script
