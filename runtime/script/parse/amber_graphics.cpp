// AmberScript's attachments, vertex data and fixed-function state.
#include <algorithm>

#include "runtime/script/parse/amber.hpp"

namespace hone::script {
namespace {

constexpr std::string_view default_framebuffer = "framebuffer";
constexpr VkImageUsageFlags attachment_usage =
    VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;

bool has_size(const Buffer& buffer, VkExtent2D size, std::uint32_t level) {
  const VkExtent3D& extent = buffer.image.extent;
  return std::max(extent.width >> level, 1U) == size.width && std::max(extent.height >> level, 1U) == size.height;
}

// The first pipeline that draws to a buffer decides its size.
void size_attachment(Buffer& buffer, std::uint32_t level, VkExtent2D size, VkImageUsageFlags usage) {
  if ((buffer.layout->aspects() == VK_IMAGE_ASPECT_COLOR_BIT) != (usage == VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT)) {
    fail("format " + buffer.layout->name + " of buffer " + quote(buffer.name) +
         " does not suit this kind of attachment");
  }
  if (level >= buffer.image.mip_levels)
    fail("buffer " + quote(buffer.name) + " has no mip level " + std::to_string(level));
  if (buffer.image.type != VK_IMAGE_TYPE_2D || buffer.image.has_layers)
    fail("attachment " + quote(buffer.name) + " is not two-dimensional");
  if (!(buffer.image.usage & attachment_usage)) {
    set_extent(buffer, {size.width << level, size.height << level, 1});
  }
  if (!has_size(buffer, size, level)) fail("pipelines disagree on the size of attachment " + quote(buffer.name));
  buffer.image.usage |= usage;
}

}  // namespace

bool AmberParser::graphics_statement(GraphicsState& state) {
  if (in_.accept("FRAMEBUFFER_SIZE")) {
    state.size = {in_.integer(), in_.integer()};
  } else if (in_.accept("VIEWPORT")) {
    VkViewport viewport{.x = in_.real(), .y = in_.real(), .maxDepth = 1};
    in_.expect("SIZE");
    viewport.width = in_.real();
    viewport.height = in_.real();
    while (!in_.at_line_end()) {
      auto* bound = in_.choice<float*>("MIN_DEPTH or MAX_DEPTH",
                                       {{"MIN_DEPTH", &viewport.minDepth}, {"MAX_DEPTH", &viewport.maxDepth}});
      *bound = in_.real();
    }
    state.viewport = viewport;
  } else if (in_.accept("VERTEX_DATA")) {
    vertex_data(state);
  } else if (in_.accept("INDEX_DATA")) {
    state.indices = buffers_.take(in_);
  } else if (in_.accept("POLYGON_MODE")) {
    in_.enumerant("VK_POLYGON_MODE_", state.raster.polygonMode);
  } else if (in_.accept("PATCH_CONTROL_POINTS")) {
    state.patch_control_points = in_.integer();
  } else if (in_.accept("DEPTH")) {
    depth(state);
  } else if (in_.accept("STENCIL")) {
    stencil(state.depth);
  } else if (in_.accept("BLEND")) {
    blend(state.blend);
  } else {
    return false;
  }
  return true;
}

bool AmberParser::bind_attachment(GraphicsState& state, Index buffer) {
  if (in_.accept("color")) {
    in_.expect("LOCATION");
    Attachment color{buffer, in_.integer(highest_location)};
    if (in_.accept("BASE_MIP_LEVEL")) color.mip_level = in_.integer();
    std::erase_if(state.colors, [&](const Attachment& old) { return old.location == color.location; });
    state.colors.insert(std::ranges::upper_bound(state.colors, color.location, {}, &Attachment::location), color);
  } else if (in_.accept("depth_stencil")) {
    state.depth_stencil = Attachment{buffer};
  } else if (in_.accept("resolve")) {
    append(state.resolves, {buffer}, "resolve targets");
  } else {
    return false;
  }
  return true;
}

void AmberParser::vertex_data(GraphicsState& state) {
  VertexInput input{.buffer = buffers_.take(in_)};
  input.layout = script_.buffers[input.buffer].layout;
  in_.expect("LOCATION");
  input.location = in_.integer(highest_location);
  while (!in_.at_line_end()) {
    if (in_.accept("RATE")) {
      in_.enumerant("VK_VERTEX_INPUT_RATE_", input.rate);
    } else if (in_.accept("FORMAT")) {
      input.layout = take_format(in_);
    } else if (in_.accept("OFFSET")) {
      input.offset = in_.integer();
    } else if (in_.accept("STRIDE")) {
      input.stride = in_.integer();
    } else {
      in_.unexpected("RATE, FORMAT, OFFSET or STRIDE");
    }
  }
  if (input.layout->format == VK_FORMAT_UNDEFINED)
    fail("vertex data of type " + input.layout->name + " needs a FORMAT");
  if (input.stride == 0) input.stride = input.layout->stride;
  std::erase_if(state.vertex_inputs, [&](const VertexInput& old) { return old.location == input.location; });
  state.vertex_inputs.push_back(input);
}

void AmberParser::depth(GraphicsState& state) {
  const auto named = [&](std::string_view name) {
    in_.expect(name);
    return in_.real();
  };
  while (in_.block_continues()) {
    if (in_.accept("TEST")) {
      state.depth.depthTestEnable = on_or_off();
    } else if (in_.accept("WRITE")) {
      state.depth.depthWriteEnable = on_or_off();
    } else if (in_.accept("COMPARE_OP")) {
      in_.enumerant("VK_COMPARE_OP_", state.depth.depthCompareOp);
    } else if (in_.accept("CLAMP")) {
      state.raster.depthClampEnable = on_or_off();
    } else if (in_.accept("BOUNDS")) {
      state.depth.minDepthBounds = named("min");
      state.depth.maxDepthBounds = named("max");
      state.depth.depthBoundsTestEnable = state.depth.minDepthBounds > 0 || state.depth.maxDepthBounds < 1;
    } else if (in_.accept("BIAS")) {
      state.raster.depthBiasEnable = VK_TRUE;
      state.raster.depthBiasConstantFactor = named("constant");
      state.raster.depthBiasClamp = named("clamp");
      state.raster.depthBiasSlopeFactor = named("slope");
    } else {
      in_.unexpected("a depth setting or END");
    }
  }
}

void AmberParser::stencil(VkPipelineDepthStencilStateCreateInfo& state) {
  const bool is_both = in_.accept("front_and_back");
  const bool is_front = is_both || in_.choice<bool>("a face", {{"front", true}, {"back", false}});
  VkStencilOpState& face = is_front ? state.front : state.back;
  while (in_.block_continues()) {
    if (in_.accept("TEST")) {
      state.stencilTestEnable = on_or_off();
    } else if (in_.accept("COMPARE_OP")) {
      in_.enumerant("VK_COMPARE_OP_", face.compareOp);
    } else if (in_.peek().ends_with("_OP")) {
      auto* operation = in_.choice<VkStencilOp*>(
          "a stencil setting",
          {{"FAIL_OP", &face.failOp}, {"PASS_OP", &face.passOp}, {"DEPTH_FAIL_OP", &face.depthFailOp}});
      in_.enumerant("VK_STENCIL_OP_", *operation);
    } else {
      auto* value = in_.choice<std::uint32_t*>(
          "a stencil setting or END",
          {{"COMPARE_MASK", &face.compareMask}, {"WRITE_MASK", &face.writeMask}, {"REFERENCE", &face.reference}});
      *value = in_.integer();
    }
  }
  if (is_both) state.back = state.front;
}

void AmberParser::blend(VkPipelineColorBlendAttachmentState& state) {
  state.blendEnable = VK_TRUE;
  while (in_.block_continues()) {
    if (in_.accept("COLOR_OP")) {
      in_.enumerant("VK_BLEND_OP_", state.colorBlendOp);
    } else if (in_.accept("ALPHA_OP")) {
      in_.enumerant("VK_BLEND_OP_", state.alphaBlendOp);
    } else {
      auto* factor =
          in_.choice<VkBlendFactor*>("a blend setting or END", {{"SRC_COLOR_FACTOR", &state.srcColorBlendFactor},
                                                                {"DST_COLOR_FACTOR", &state.dstColorBlendFactor},
                                                                {"SRC_ALPHA_FACTOR", &state.srcAlphaBlendFactor},
                                                                {"DST_ALPHA_FACTOR", &state.dstAlphaBlendFactor}});
      in_.enumerant("VK_BLEND_FACTOR_", *factor);
    }
  }
}

void AmberParser::finish_attachments(GraphicsState& state) {
  if (state.colors.empty()) {
    const std::optional<Index> named = buffers_.find(default_framebuffer);
    const Buffer* shared = named ? &script_.buffers[*named] : nullptr;
    if (shared && (!(shared->image.usage & attachment_usage) || has_size(*shared, state.size, 0))) {
      state.colors = {{*named}};
    } else {
      state.colors = {{append(script_.buffers, {std::string(default_framebuffer), format_layout(default_color_format)},
                              "buffers")}};
      if (!named) buffers_.declare(default_framebuffer, state.colors[0].buffer);
    }
  }
  const VkSampleCountFlagBits samples = script_.buffers[state.colors[0].buffer].image.samples;
  const auto finish = [&](const Attachment& attachment, VkImageUsageFlags usage, VkSampleCountFlagBits wanted) {
    Buffer& buffer = script_.buffers[attachment.buffer];
    if (buffer.image.samples != wanted) {
      fail("attachment " + quote(buffer.name) + " must have SAMPLES " + std::to_string(wanted));
    }
    size_attachment(buffer, attachment.mip_level, state.size, usage);
  };
  for (const Attachment& color : state.colors) finish(color, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, samples);
  for (const Attachment& target : state.resolves)
    finish(target, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, VK_SAMPLE_COUNT_1_BIT);
  if (state.depth_stencil) finish(*state.depth_stencil, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, samples);
  if (state.resolves.size() > (samples == VK_SAMPLE_COUNT_1_BIT ? 0 : state.colors.size())) {
    fail("there are more resolve targets than multisampled colour attachments");
  }
}

}  // namespace hone::script
