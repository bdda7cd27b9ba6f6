#include "runtime/machine_code/graphics_library.hpp"

#include <algorithm>
#include <map>

namespace hone::machine_code {
namespace {

using runtime::count_of;
using runtime::DeviceError;
using runtime::StageSlot;

// Every output has an attachment, or the driver would drop the code that computes it.
VkRenderPass create_render_pass(runtime::Objects& objects, std::span<const StageSlot> outputs,
                                std::span<const runtime::DescriptorSlot> descriptors, std::uint32_t color_count) {
  std::vector<VkAttachmentDescription> attachments;
  const auto attach = [&](VkFormat format) {
    attachments.push_back({.format = format,
                           .samples = VK_SAMPLE_COUNT_1_BIT,
                           .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                           .finalLayout = VK_IMAGE_LAYOUT_GENERAL});
    return VkAttachmentReference{count_of(attachments) - 1, VK_IMAGE_LAYOUT_GENERAL};
  };
  const VkAttachmentReference unused{VK_ATTACHMENT_UNUSED};
  std::vector colors(color_count, unused);
  for (const StageSlot& output : outputs) {
    VkAttachmentReference& color = colors[output.location];
    if (color.attachment == unused.attachment) color = attach(runtime::format_of(output.scalar, 4));
  }
  std::vector<VkAttachmentReference> inputs;
  for (const runtime::DescriptorSlot& slot : descriptors) {
    if (slot.type != VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT) continue;
    const std::uint64_t end =
        std::uint64_t{slot.variables[0].input_attachment_index.value_or(0)} + std::max(slot.count, 1U);
    if (end > std::min(objects.context().limits().maxPerStageDescriptorInputAttachments, 256U)) {
      throw DeviceError("the device has too few input attachments");
    }
    while (inputs.size() < end) inputs.push_back(attach(VK_FORMAT_R32G32B32A32_SFLOAT));
  }
  const VkAttachmentReference depth = attach(VK_FORMAT_D16_UNORM);
  const VkSubpassDescription subpass{.inputAttachmentCount = count_of(inputs),
                                     .pInputAttachments = inputs.data(),
                                     .colorAttachmentCount = count_of(colors),
                                     .pColorAttachments = colors.data(),
                                     .pDepthStencilAttachment = &depth};
  return objects.create(vkCreateRenderPass, vkDestroyRenderPass,
                        {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                         .attachmentCount = count_of(attachments),
                         .pAttachments = attachments.data(),
                         .subpassCount = 1,
                         .pSubpasses = &subpass});
}

struct VertexData {
  std::vector<VkVertexInputAttributeDescription> attributes;
  VkVertexInputBindingDescription binding{};
};

// One interleaved buffer.
VertexData lay_out_vertices(std::span<const StageSlot> inputs, const VkPhysicalDeviceLimits& limits) {
  std::map<std::uint32_t, StageSlot> whole;  // several variables may share a location
  for (const StageSlot& input : inputs) {
    if (input.location >= limits.maxVertexInputAttributes) throw DeviceError("the device has too few vertex inputs");
    const std::uint32_t end = input.count + input.component / (input.scalar.width == 64 ? 2 : 1);
    StageSlot& slot = whole.emplace(input.location, input).first->second;
    slot.count = std::max(slot.count, end);
  }
  VertexData data;
  for (const auto& [location, slot] : whole) {
    const std::uint32_t size = slot.scalar.width == 64 ? 8 : 4;
    const std::uint32_t offset = (data.binding.stride + size - 1) / size * size;
    data.attributes.push_back({location, 0, runtime::format_of(slot.scalar, slot.count), offset});
    data.binding.stride = offset + size * slot.count;
  }
  return data;
}

std::vector<VkPipelineColorBlendAttachmentState> blend_states(std::span<const StageSlot> outputs,
                                                              const VkPhysicalDeviceLimits& limits) {
  std::vector<VkPipelineColorBlendAttachmentState> states;
  for (const StageSlot& output : outputs) {
    if (output.location >= limits.maxColorAttachments) throw DeviceError("the device has too few colour attachments");
    if (output.location >= states.size()) states.resize(output.location + 1, {.colorWriteMask = 0xf});
    if (output.index == 0) continue;
    states[output.location] = {.blendEnable = VK_TRUE,
                               .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
                               .dstColorBlendFactor = VK_BLEND_FACTOR_SRC1_COLOR,
                               .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
                               .dstAlphaBlendFactor = VK_BLEND_FACTOR_SRC1_ALPHA,
                               .colorWriteMask = 0xf};
  }
  return states;
}

}  // namespace

VkPipeline create_graphics_library(runtime::Objects& objects, const VkPipelineShaderStageCreateInfo& stage,
                                   VkPipelineLayout layout, const runtime::Interface& interface) {
  const runtime::Context& context = objects.context();
  if (!context.enabled().contains("graphicsPipelineLibrary")) {
    throw DeviceError("the device lacks graphicsPipelineLibrary, which compiles one stage alone");
  }
  const bool is_vertex = stage.stage == VK_SHADER_STAGE_VERTEX_BIT;
  const std::vector<StageSlot> none;
  const std::vector<StageSlot>& colors = is_vertex ? none : interface.outputs;
  const VertexData vertices = lay_out_vertices(is_vertex ? interface.inputs : none, context.limits());
  const std::vector blends = blend_states(colors, context.limits());

  // Each kind of library ignores the state of the other.
  const VkPipelineVertexInputStateCreateInfo vertex_input{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = !vertices.attributes.empty(),
      .pVertexBindingDescriptions = &vertices.binding,
      .vertexAttributeDescriptionCount = count_of(vertices.attributes),
      .pVertexAttributeDescriptions = vertices.attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkViewport viewport{0, 0, 256, 256, 0, 1};
  const VkRect2D scissor{{}, {256, 256}};
  const VkPipelineViewportStateCreateInfo viewports{.sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                                    .viewportCount = 1,
                                                    .pViewports = &viewport,
                                                    .scissorCount = 1,
                                                    .pScissors = &scissor};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo multisample{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineDepthStencilStateCreateInfo depth{.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                                                    .depthTestEnable = VK_TRUE,
                                                    .depthWriteEnable = VK_TRUE,
                                                    .depthCompareOp = VK_COMPARE_OP_LESS};
  const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                  .attachmentCount = count_of(blends),
                                                  .pAttachments = blends.data()};
  constexpr VkFlags vertex_parts = VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT |
                                   VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT;
  constexpr VkFlags fragment_parts = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT |
                                     VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT;
  const VkGraphicsPipelineLibraryCreateInfoEXT library{
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT,
      .flags = is_vertex ? vertex_parts : fragment_parts};
  const VkGraphicsPipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
      .pNext = &library,
      .flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR | VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR,
      .stageCount = 1,
      .pStages = &stage,
      .pVertexInputState = &vertex_input,
      .pInputAssemblyState = &assembly,
      .pViewportState = &viewports,
      .pRasterizationState = &raster,
      .pMultisampleState = &multisample,
      .pDepthStencilState = &depth,
      .pColorBlendState = &blend,
      .layout = layout,
      .renderPass = create_render_pass(objects, colors, interface.descriptors, count_of(blends))};
  VkPipeline pipeline = VK_NULL_HANDLE;
  runtime::check(vkCreateGraphicsPipelines(context.device(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
                 "create the graphics pipeline");
  return objects.own(pipeline, vkDestroyPipeline);
}

}  // namespace hone::machine_code
