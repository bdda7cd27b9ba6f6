#include "runtime/script/formats.hpp"

#include <algorithm>
#include <stdexcept>

namespace hone::script {
namespace {

struct RegistryComponent {
  char channel;
  std::uint8_t bits;
  Numeric numeric;
};

struct RegistryFormat {
  std::string_view name;
  VkFormat format;
  bool is_packed;
  RegistryComponent components[8];
};

#include "runtime/formats.inc"

constexpr std::uint32_t std140_alignment = 16;

// The format with the same components, such as R32G32_SFLOAT for a vec2.
SharedLayout equivalent_format(const Shape& shape) {
  if (shape.columns > 1) return nullptr;
  std::string name;
  for (std::uint32_t row = 0; row < shape.rows; ++row) name += "RGBA"[row] + std::to_string(shape.scalar.bits);
  switch (shape.scalar.numeric) {
    case Numeric::sfloat: return format_layout(name + "_SFLOAT");
    case Numeric::sint: return format_layout(name + "_SINT");
    case Numeric::snorm: return format_layout(name + "_SNORM");
    case Numeric::unorm: return format_layout(name + "_UNORM");
    default: return format_layout(name + "_UINT");
  }
}

}  // namespace

const Field* Layout::channel(char letter) const {
  const auto found = std::ranges::find(channels, letter, &Field::channel);
  return found == channels.end() ? nullptr : &*found;
}

VkImageAspectFlags Layout::aspects() const {
  VkImageAspectFlags aspects = channel('D') ? VK_IMAGE_ASPECT_DEPTH_BIT : 0;
  if (has_stencil_plane || channel('S')) aspects |= VK_IMAGE_ASPECT_STENCIL_BIT;
  return aspects ? aspects : VkImageAspectFlags{VK_IMAGE_ASPECT_COLOR_BIT};
}

SharedLayout format_layout(std::string_view name) {
  const auto* known = std::ranges::find(registry_formats, name, &RegistryFormat::name);
  if (known == std::end(registry_formats)) return nullptr;
  Layout layout{.name = std::string(name), .format = known->format};
  std::uint32_t bits = 0;
  for (const RegistryComponent& component : known->components) {
    if (component.channel == 'S' && bits > 0) {
      layout.has_stencil_plane = true;
    } else if (component.bits > 0) {
      layout.channels.push_back({bits, component.bits, component.numeric, component.channel});
      bits += component.bits;
    }
  }
  // A copy of 24-bit depth gives each value four bytes.
  layout.stride = layout.has_stencil_plane && bits == 24 ? 4 : bits / 8;
  layout.fields = layout.channels;
  if (known->is_packed) {
    // A packed format's name starts at the most significant bit.
    for (Field& channel : layout.channels) channel.bit_offset = bits - channel.bit_offset - channel.bits;
    layout.fields = {{.bits = static_cast<std::uint8_t>(bits)}};
  }
  return std::make_shared<Layout>(std::move(layout));
}

SharedLayout format_layout(VkFormat format) {
  const auto* known = std::ranges::find(registry_formats, format, &RegistryFormat::format);
  return known == std::end(registry_formats) ? nullptr : format_layout(known->name);
}

SharedLayout shape_layout(std::string_view name, const Shape& shape, Packing packing,
                          std::optional<std::uint32_t> matrix_stride) {
  const std::uint32_t scalar_size = shape.scalar.bits / 8;
  Layout layout{
      .name = std::string(name), .alignment = scalar_size * (shape.rows == 3 ? 4 : shape.rows), .rows = shape.rows};
  if (packing == Packing::std140 && (shape.is_array || shape.columns > 1)) {
    layout.alignment = std::max(layout.alignment, std140_alignment);
  }
  const std::uint32_t column_stride = matrix_stride.value_or(layout.alignment);
  if (column_stride < scalar_size * shape.rows || column_stride > max_struct_bytes) {
    throw std::invalid_argument("a column of " + layout.name + " cannot take " + std::to_string(column_stride) +
                                " bytes");
  }
  layout.stride = column_stride * shape.columns;
  for (std::uint32_t column = 0; column < shape.columns; ++column) {
    for (std::uint32_t row = 0; row < shape.rows; ++row) {
      layout.fields.emplace_back(shape.scalar).bit_offset = (column * column_stride + row * scalar_size) * 8;
    }
  }
  if (const SharedLayout format = equivalent_format(shape)) {
    layout.format = format->format;
    layout.channels = format->channels;
  }
  return std::make_shared<Layout>(std::move(layout));
}

SharedLayout struct_layout(std::string_view name, std::span<const Member> members, Packing packing,
                           std::uint32_t stride) {
  Layout layout{.name = std::string(name), .alignment = packing == Packing::std140 ? std140_alignment : 1};
  if (members.empty()) throw std::invalid_argument("struct " + layout.name + " has no members");
  std::size_t end = 0;
  for (const auto& [member, given_offset] : members) {
    const std::size_t offset = given_offset ? *given_offset : round_up(end, member->alignment);
    if (offset < end) throw std::invalid_argument("the members of struct " + layout.name + " overlap");
    // Only a vector lets the next member into its padding.
    end = offset + (member->channels.empty() ? member->stride : member->extent_of(member->fields.size()));
    if (end > max_struct_bytes || layout.fields.size() + member->fields.size() > max_struct_fields) {
      throw std::invalid_argument("struct " + layout.name + " is past the limit of " +
                                  std::to_string(max_struct_fields) + " values and 1 MiB");
    }
    for (const Field& field : member->fields) layout.fields.emplace_back(field).bit_offset += offset * 8;
    layout.alignment = std::max(layout.alignment, member->alignment);
  }
  layout.stride = stride ? stride : round_up(end, layout.alignment);
  if (layout.stride < end) throw std::invalid_argument("struct " + layout.name + " is larger than its stride");
  return std::make_shared<Layout>(std::move(layout));
}

void store_values(const Layout& layout, std::span<const std::uint64_t> values, std::span<std::byte> bytes) {
  for (std::size_t i = 0; i < values.size(); ++i)
    store(layout.field_at(i), values[i], bytes.subspan(layout.offset_at(i)));
}

}  // namespace hone::script
