// How the elements of buffers and images lie in memory: Vulkan formats, and GLSL types under std140 and std430.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/script/values.hpp"

namespace hone::script {

struct Layout {
  std::string name;
  // The values that a script lists for one element. A packed format has one, its whole word.
  std::vector<Field> fields;
  std::uint32_t stride = 0;
  std::uint32_t alignment = 1;
  std::uint32_t rows = 0;  // of a vector or matrix
  VkFormat format = VK_FORMAT_UNDEFINED;
  std::vector<Field> channels;  // of the format
  // Of a depth and stencil format, the rest describes the depth: its stencil values follow all depth values.
  bool has_stencil_plane = false;

  // The field and the offset of the element that hold a list's `index`th value.
  [[nodiscard]] const Field& field_at(std::size_t index) const { return fields[index % fields.size()]; }
  [[nodiscard]] std::size_t offset_at(std::size_t index) const { return index / fields.size() * stride; }
  // The bytes up to the end of the last of `count` values.
  [[nodiscard]] std::size_t extent_of(std::size_t count) const {
    return count == 0 ? 0 : offset_at(count - 1) + field_at(count - 1).end_byte();
  }
  [[nodiscard]] const Field* channel(char letter) const;
  [[nodiscard]] VkImageAspectFlags aspects() const;
};

using SharedLayout = std::shared_ptr<const Layout>;

enum class Packing { std140, std430 };

// A scalar, vector or matrix, or an array of them.
struct Shape {
  Field scalar;
  std::uint32_t rows = 1;
  std::uint32_t columns = 1;
  bool is_array = false;
};

struct Member {
  SharedLayout layout;
  std::optional<std::uint32_t> offset;
};

inline constexpr std::size_t max_struct_fields = 4096;
inline constexpr std::size_t max_struct_bytes = 1 << 20;

// For names such as "R8G8B8A8_UNORM"; null for others.
[[nodiscard]] SharedLayout format_layout(std::string_view name);
[[nodiscard]] SharedLayout format_layout(VkFormat format);
// Without `matrix_stride`, the packing decides how far apart columns are.
[[nodiscard]] SharedLayout shape_layout(std::string_view name, const Shape& shape, Packing packing,
                                        std::optional<std::uint32_t> matrix_stride = {});
// A `stride` of 0 is left to the packing. Throws std::invalid_argument where members overlap or a limit is passed.
[[nodiscard]] SharedLayout struct_layout(std::string_view name, std::span<const Member> members, Packing packing,
                                         std::uint32_t stride);

// Writes encoded values from the start of `bytes`, and leaves padding alone.
void store_values(const Layout& layout, std::span<const std::uint64_t> values, std::span<std::byte> bytes);

[[nodiscard]] constexpr std::size_t round_up(std::size_t size, std::size_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

}  // namespace hone::script
