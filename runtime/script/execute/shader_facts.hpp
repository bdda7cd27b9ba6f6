// What one stage of a pipeline asks of a device. It is read without Hone's compiler, so that it holds for native runs.
#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <span>
#include <utility>

#include "runtime/script/script.hpp"

namespace hone::script {

struct OffsetRange {
  double lowest = 0;
  double highest = 0;
};

// A size that cannot be worked out is given too low, so that no script is skipped in error. Doubles cannot overflow.
struct ShaderFacts {
  std::array<double, 3> workgroup_size{};
  bool sizes_workgroup_by_id = false;
  double shared_bytes = 0;
  bool initializes_shared_memory = false;
  bool may_store = false;  // to a buffer or an image
  double output_vertices = 0;
  double invocations = 0;
  double input_locations = 0;  // one past the highest
  double output_locations = 0;
  double clip_distances = 0;
  double cull_distances = 0;
  OffsetRange texel_offsets;
  OffsetRange gather_offsets;
  std::set<std::pair<std::uint32_t, std::uint32_t>> bindings;  // the sets and bindings that it uses
};

// The module must be valid, and have the stage's entry point.
[[nodiscard]] ShaderFacts read_facts(std::span<const std::uint32_t> spirv, const PipelineStage& stage);

}  // namespace hone::script
