// The shader stages, and what each is called and numbered in flags, files, SPIR-V, Vulkan and glslang.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "hone/hone.hpp"

namespace hone::spirv {

struct StageInfo {
  Stage stage;
  std::string_view name;        // in scripts, reflection and messages
  std::string_view short_name;  // a file's extension
  std::string_view glslc_name;
  std::uint32_t execution_model;   // SPIR-V's ExecutionModel
  std::uint32_t vulkan_bit;        // VkShaderStageFlagBits
  std::uint32_t glslang_language;  // EShLanguage
};

// In the order of Stage.
inline constexpr StageInfo stages[] = {
    {Stage::vertex, "vertex", "vert", "vertex", 0, 0x1, 0},
    {Stage::tessellation_control, "tessellation_control", "tesc", "tesscontrol", 1, 0x2, 1},
    {Stage::tessellation_evaluation, "tessellation_evaluation", "tese", "tesseval", 2, 0x4, 2},
    {Stage::geometry, "geometry", "geom", "geometry", 3, 0x8, 3},
    {Stage::fragment, "fragment", "frag", "fragment", 4, 0x10, 4},
    {Stage::compute, "compute", "comp", "compute", 5, 0x20, 5},
    {Stage::task, "task", "task", "task", 5364, 0x40, 12},
    {Stage::mesh, "mesh", "mesh", "mesh", 5365, 0x80, 13},
    {Stage::ray_generation, "ray_generation", "rgen", "raygen", 5313, 0x100, 6},
    {Stage::intersection, "intersection", "rint", "intersect", 5314, 0x1000, 7},
    {Stage::any_hit, "any_hit", "rahit", "anyhit", 5315, 0x200, 8},
    {Stage::closest_hit, "closest_hit", "rchit", "closest", 5316, 0x400, 9},
    {Stage::miss, "miss", "rmiss", "miss", 5317, 0x800, 10},
    {Stage::callable, "callable", "rcall", "callable", 5318, 0x2000, 11},
};

constexpr const StageInfo& stage_info(Stage stage) { return stages[static_cast<std::size_t>(stage)]; }

// These give null where no stage matches. NVIDIA's task and mesh models count as those stages.
const StageInfo* stage_of_model(std::uint32_t execution_model);
const StageInfo* stage_of_vulkan_bit(std::uint32_t bit);
const StageInfo* stage_named(std::string_view name);

// "other" for a model that is no stage.
std::string_view model_name(std::uint32_t execution_model);

// Takes glslc's names ("tesscontrol") and short ones ("tesc").
std::optional<Stage> stage_from_name(std::string_view name);

// "a.frag" and "a.frag.glsl", in either case.
std::optional<Stage> stage_from_file_name(std::string_view path);

// The short names, separated by commas.
std::string stage_name_list();

}  // namespace hone::spirv
