// The little that the layer must know about a module before, or instead of, optimizing it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "hone/core.hpp"
#include "runtime/layer/vulkan_api.hpp"
#include "spirv/emulation.hpp"

namespace hone::layer {

struct ModuleOutline {
  // Nothing if the words are not a header followed by whole instructions.
  [[nodiscard]] static std::optional<ModuleOutline> read(std::span<const std::uint32_t> code);

  // Whether the code for the driver depends on what a pipeline chooses.
  [[nodiscard]] bool has_variants() const {
    return entry_points.size() > 1 || (!entry_points.empty() && !specialization_ids.empty());
  }

  [[nodiscard]] std::optional<EntryPoint> find_entry_point(VkShaderStageFlagBits stage, std::string_view name) const;

  std::vector<EntryPoint> entry_points;
  std::vector<std::uint32_t> specialization_ids;  // sorted
  spirv::TypeFeatures used_features = 0;
};

}  // namespace hone::layer
