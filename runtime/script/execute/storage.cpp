#include "runtime/script/execute/storage.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace hone::script {
namespace {

using runtime::count_of;

void initialize(const Buffer& buffer, std::span<std::byte> bytes) {
  const Layout& layout = *buffer.layout;
  std::ranges::copy(std::as_bytes(std::span(buffer.file_bytes)), bytes.begin());
  store_values(layout, buffer.values, bytes);
  if (!buffer.series) return;
  const auto [start, step] = *buffer.series;
  if (start == 0 && !std::signbit(start.nearest) && step == 0) return;
  const std::size_t per_element = layout.fields.size();
  for (std::size_t first = 0; first < per_element; ++first) {
    const Field& field = layout.fields[first];
    const std::uint64_t start_bits = encode(field, start);
    const std::uint64_t step_bits = encode(field, step);
    for (std::size_t i = first; i < buffer.element_count() * per_element; i += per_element) {
      // Integers wrap.
      const bool is_real = field.is_float() && step != 0;
      store(field,
            is_real ? encode(field, start.nearest + static_cast<double>(i) * step.nearest)
                    : start_bits + (step != 0) * i * step_bits,
            bytes.subspan(layout.offset_at(i)));
    }
  }
}

std::uint32_t layers_of(const ImageShape& shape) { return shape.has_layers ? shape.extent.depth : 1; }

VkExtent3D layer_extent(const ImageShape& shape) {
  return {shape.extent.width, shape.extent.height, shape.extent.depth / layers_of(shape)};
}

VkImageViewType view_type(const ImageShape& shape) {
  if (shape.is_cube) return layers_of(shape) > 6 ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
  if (!shape.has_layers) return static_cast<VkImageViewType>(shape.type);
  return shape.type == VK_IMAGE_TYPE_1D ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_2D_ARRAY;
}

// The top mip level: depth or colour, then stencil.
std::vector<VkBufferImageCopy> copy_regions(const Buffer& buffer) {
  const Layout& layout = *buffer.layout;
  std::vector<VkBufferImageCopy> regions = {{.imageSubresource = {layout.aspects(), 0, 0, layers_of(buffer.image)},
                                             .imageExtent = layer_extent(buffer.image)}};
  if (layout.has_stencil_plane) {
    regions.push_back(regions[0]);
    regions[0].imageSubresource.aspectMask = VK_IMAGE_ASPECT_DEPTH_BIT;
    regions[1].imageSubresource.aspectMask = VK_IMAGE_ASPECT_STENCIL_BIT;
    regions[1].bufferOffset = buffer.element_count() * layout.stride;
    if (regions[1].bufferOffset % 4 != 0) throw Unsupported("an even number of pixels for " + layout.name);
  }
  return regions;
}

void record_clear(VkCommandBuffer commands, VkImage image, const VkImageSubresourceRange& range,
                  const VkClearValue& value) {
  if (range.aspectMask == VK_IMAGE_ASPECT_COLOR_BIT) {
    vkCmdClearColorImage(commands, image, image_layout, &value.color, 1, &range);
  } else {
    vkCmdClearDepthStencilImage(commands, image, image_layout, &value.depthStencil, 1, &range);
  }
}

void check_image_support(VkPhysicalDevice device, const VkImageCreateInfo& info, const Buffer& buffer) {
  VkImageFormatProperties most{};
  const std::string what = "images of format " + buffer.layout->name;
  if (vkGetPhysicalDeviceImageFormatProperties(device, info.format, info.imageType, info.tiling, info.usage, info.flags,
                                               &most) != VK_SUCCESS) {
    throw UnlistedImage(what + " for the uses of " + buffer.name);
  }
  if (!(most.sampleCounts & info.samples))
    throw UnlistedImage(what + " with " + std::to_string(info.samples) + " samples");
  if (info.extent.width > most.maxExtent.width || info.extent.height > most.maxExtent.height ||
      info.extent.depth > most.maxExtent.depth || info.arrayLayers > most.maxArrayLayers) {
    throw Unsupported(what + " as large as " + buffer.name);
  }
}

}  // namespace

void require_buffer_format(const runtime::Context& context, const Layout& layout, VkFormatFeatureFlags feature,
                           std::string_view use) {
  if (layout.format == VK_FORMAT_UNDEFINED)
    throw std::invalid_argument(layout.name + " is no format for " + std::string(use));
  VkFormatProperties properties;
  vkGetPhysicalDeviceFormatProperties(context.physical(), layout.format, &properties);
  if (!(properties.bufferFeatures & feature)) throw Unsupported(std::string(use) + " of format " + layout.name);
}

const runtime::MappedBuffer& Storage::buffer(Index index, Access access) {
  const Buffer& source = script_.buffers[index];
  Slot& slot = slots_[index];
  if (source.size == 0) throw std::invalid_argument("buffer " + source.name + " has no size");
  if (source.image.samples > 1) throw std::invalid_argument(source.name + " is multisampled: use a resolve target");
  if (!slot.buffer.handle) {
    slot.buffer = objects_.buffer(padded(source.size), source.texel_usage);
    slot.buffer.bytes = slot.buffer.bytes.first(source.size);
    initialize(source, slot.buffer.bytes);
  }
  if (!slot.buffer_is_current) {
    const std::vector<VkBufferImageCopy> regions = copy_regions(source);
    objects_.context().submit([&](VkCommandBuffer commands) {
      vkCmdCopyImageToBuffer(commands, slot.image, image_layout, slot.buffer.handle, count_of(regions), regions.data());
    });
    slot.buffer_is_current = true;
  }
  if (access == Access::write) {
    slot.image_is_current = false;
    slot.host_copy.clear();
  }
  return slot.buffer;
}

Contents Storage::contents(Index index) {
  std::vector<std::byte>& copy = slots_[index].host_copy;
  if (copy.empty()) {
    const std::span<const std::byte> bytes = buffer(index, Access::read).bytes;
    copy.assign(bytes.begin(), bytes.end());
  }
  return {script_.buffers[index], copy};
}

VkBufferView Storage::texel_view(Index index, Access access) {
  const Layout& layout = *script_.buffers[index].layout;
  if (!leniency_.unlisted_images || layout.format == VK_FORMAT_UNDEFINED)
    require_buffer_format(objects_.context(), layout,
                          access == Access::write ? VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT
                                                  : VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT,
                          "texel buffers");
  VkBuffer handle = buffer(index, access).handle;
  VkBufferView& view = slots_[index].texels;
  if (!view) {
    view = objects_.create(vkCreateBufferView, vkDestroyBufferView,
                           {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                            .buffer = handle,
                            .format = layout.format,
                            .range = VK_WHOLE_SIZE});
  }
  return view;
}

VkImage Storage::create_image(const Buffer& buffer) {
  const ImageShape& shape = buffer.image;
  const Layout& layout = *buffer.layout;
  if (shape.extent.width == 0)
    throw std::invalid_argument(buffer.name + " is used as an image but has no width and height");
  if (layout.format == VK_FORMAT_UNDEFINED || (layout.rows > 0 && layout.extent_of(layout.rows) != layout.stride)) {
    throw std::invalid_argument(layout.name + " is no format for an image");
  }
  const VkExtent3D extent = layer_extent(shape);
  const auto most_levels = std::bit_width(std::max({extent.width, extent.height, extent.depth}));
  if (shape.mip_levels > (shape.samples > 1 ? 1U : most_levels))
    throw std::invalid_argument(buffer.name + " has too many mip levels");
  const VkImageCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .flags = shape.is_cube ? VkImageCreateFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT} : 0,
      .imageType = shape.type,
      .format = layout.format,
      .extent = extent,
      .mipLevels = shape.mip_levels,
      .arrayLayers = layers_of(shape),
      .samples = shape.samples,
      .usage = shape.usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  runtime::Context& context = objects_.context();
  if (!leniency_.unlisted_images) check_image_support(context.physical(), info, buffer);
  VkImage image = objects_.create(vkCreateImage, vkDestroyImage, info);
  VkMemoryRequirements requirements;
  vkGetImageMemoryRequirements(context.device(), image, &requirements);
  runtime::check(vkBindImageMemory(context.device(), image, objects_.allocate(requirements, 0), 0),
                 "bind an image's memory");

  const VkImageMemoryBarrier transition{
      .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
      .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
      .newLayout = image_layout,
      .image = image,
      .subresourceRange = {layout.aspects(), 0, shape.mip_levels, 0, info.arrayLayers}};
  context.submit([&](VkCommandBuffer commands) {
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr, 0,
                         nullptr, 1, &transition);
    record_clear(commands, image, transition.subresourceRange, {});
  });
  return image;
}

VkImage Storage::image(Index index, Access access) {
  const Buffer& source = script_.buffers[index];
  Slot& slot = slots_[index];
  if (!slot.image) slot.image = create_image(source);
  if (!slot.image_is_current && source.image.samples == 1) {
    VkBuffer from = buffer(index, Access::read).handle;
    const std::vector<VkBufferImageCopy> regions = copy_regions(source);
    objects_.context().submit([&](VkCommandBuffer commands) {
      vkCmdCopyBufferToImage(commands, from, slot.image, image_layout, count_of(regions), regions.data());
    });
    slot.image_is_current = true;
  }
  if (access == Access::write) {
    slot.buffer_is_current = false;
    slot.host_copy.clear();
  }
  return slot.image;
}

VkImageView Storage::view(Index index, const VkImageSubresourceRange& range, Access access) {
  const Buffer& source = script_.buffers[index];
  VkImage handle = image(index, access);
  VkImageView& view = views_[{index, range.aspectMask, range.baseMipLevel, range.levelCount}];
  if (!view) {
    view = objects_.create(vkCreateImageView, vkDestroyImageView,
                           {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                            .image = handle,
                            .viewType = view_type(source.image),
                            .format = source.layout->format,
                            .subresourceRange = range});
  }
  return view;
}

VkImageView Storage::attachment_view(const Attachment& attachment, Access access) {
  return view(attachment.buffer, {script_.buffers[attachment.buffer].layout->aspects(), attachment.mip_level, 1, 0, 1},
              access);
}

VkImageView Storage::shader_view(Index index, std::uint32_t level, Access access) {
  const Buffer& source = script_.buffers[index];
  if (level >= source.image.mip_levels)
    throw std::invalid_argument(source.name + " has no mip level " + std::to_string(level));
  const VkImageAspectFlags aspect =
      source.layout->has_stencil_plane ? VkImageAspectFlags{VK_IMAGE_ASPECT_DEPTH_BIT} : source.layout->aspects();
  return view(
      index, {aspect, level, access == Access::write ? 1 : source.image.mip_levels - level, 0, layers_of(source.image)},
      access);
}

void Storage::clear(const Attachment& attachment, const SetClearValue& values) {
  VkImage handle = image(attachment.buffer, Access::write);
  const Layout& layout = *script_.buffers[attachment.buffer].layout;
  VkClearValue value{};
  if (layout.aspects() != VK_IMAGE_ASPECT_COLOR_BIT) {
    value.depthStencil = {values.depth.value_or(1), values.stencil.value_or(0)};
  } else if (values.color) {
    const Numeric numeric = layout.channels.at(0).numeric;
    for (std::size_t i = 0; i < values.color->size(); ++i) {
      const float component = (*values.color)[i];
      const bool is_integer = numeric == Numeric::uint || numeric == Numeric::sint;
      value.color.uint32[i] = is_integer ? std::llround(component) : std::bit_cast<std::uint32_t>(component);
    }
  }
  objects_.context().submit([&](VkCommandBuffer commands) {
    record_clear(commands, handle, {layout.aspects(), attachment.mip_level, 1, 0, 1}, value);
  });
}

}  // namespace hone::script
