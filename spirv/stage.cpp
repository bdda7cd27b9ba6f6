#include "spirv/stage.hpp"

#include "base/text.hpp"

namespace hone::spirv {
namespace {

struct StageNames {
  Stage stage;
  std::string_view short_name;
  std::string_view long_name;
};

constexpr StageNames stages[] = {
    {Stage::vertex, "vert", "vertex"},
    {Stage::tessellation_control, "tesc", "tesscontrol"},
    {Stage::tessellation_evaluation, "tese", "tesseval"},
    {Stage::geometry, "geom", "geometry"},
    {Stage::fragment, "frag", "fragment"},
    {Stage::compute, "comp", "compute"},
    {Stage::task, "task", "task"},
    {Stage::mesh, "mesh", "mesh"},
    {Stage::ray_generation, "rgen", "raygen"},
    {Stage::intersection, "rint", "intersect"},
    {Stage::any_hit, "rahit", "anyhit"},
    {Stage::closest_hit, "rchit", "closest"},
    {Stage::miss, "rmiss", "miss"},
    {Stage::callable, "rcall", "callable"},
};

}  // namespace

std::optional<Stage> stage_from_name(std::string_view name) {
  for (const StageNames& names : stages) {
    if (name == names.short_name || name == names.long_name) return names.stage;
  }
  return std::nullopt;
}

std::optional<Stage> stage_from_file_name(std::string_view path) {
  if (base::file_extension(path) == "glsl") path.remove_suffix(std::string_view(".glsl").size());
  return stage_from_name(base::file_extension(path));
}

std::string stage_name_list() {
  std::string list;
  for (const StageNames& names : stages) list.append(list.empty() ? "" : ", ").append(names.short_name);
  return list;
}

}  // namespace hone::spirv
