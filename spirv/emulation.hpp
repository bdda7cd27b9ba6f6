// The features of a Vulkan device that a lowering can stand in for, and which of them a module uses.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hone::spirv {

using TypeFeatures = std::uint32_t;

namespace feature {
enum : TypeFeatures {
  int64 = 1 << 0,
  float64 = 1 << 1,
  float16 = 1 << 2,
  int16 = 1 << 3,
  int8 = 1 << 4,
  storage_buffer16 = 1 << 5,
  uniform16 = 1 << 6,
  push_constant16 = 1 << 7,
  input_output16 = 1 << 8,
  storage_buffer8 = 1 << 9,
  uniform8 = 1 << 10,
  push_constant8 = 1 << 11,

  narrow_storage = (1 << 12) - storage_buffer16,
  all = (1 << 12) - 1,
};
}  // namespace feature

struct TypeFeature {
  TypeFeatures bit;
  std::string_view name;       // Vulkan's
  std::string_view extension;  // Vulkan's; empty for a feature of 1.0
  std::string_view lowering;
};

[[nodiscard]] std::span<const TypeFeature> type_features();

// Names that remove no type, such as "int64-mul", count for nothing.
[[nodiscard]] TypeFeatures features_lowered_by(std::span<const std::string> lowerings);
// Each once.
[[nodiscard]] std::vector<std::string> lowerings_for(TypeFeatures features);
// Adds those to `lowerings`.
[[nodiscard]] std::vector<std::string> with_lowerings_for(TypeFeatures features, std::vector<std::string> lowerings);
// Those that are not among Vulkan's `names`.
[[nodiscard]] TypeFeatures features_missing_from(std::span<const std::string> names);

// Takes any words in the host's order.
[[nodiscard]] TypeFeatures features_used_by(std::span<const std::uint32_t> module);

// Those of `used` that call for lowering on a device without `lacking`.
[[nodiscard]] TypeFeatures features_to_lower(TypeFeatures used, TypeFeatures lacking);

// Vulkan's names for the features, and for the extensions and float controls that come with them.
[[nodiscard]] std::vector<std::string> abilities_of(TypeFeatures features);

// "all", "none", or lowerings with commas between them. Throws std::invalid_argument.
[[nodiscard]] TypeFeatures parse_emulation(std::string_view list);

}  // namespace hone::spirv
