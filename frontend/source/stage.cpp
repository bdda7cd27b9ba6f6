#include "frontend/source/stage.hpp"

namespace hone::source {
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
  if (file_extension(path) == "glsl") path.remove_suffix(std::string_view(".glsl").size());
  return stage_from_name(file_extension(path));
}

std::string stage_name_list() {
  std::string list;
  for (const StageNames& names : stages) list.append(list.empty() ? "" : ", ").append(names.short_name);
  return list;
}

std::string file_extension(std::string_view path) {
  const std::size_t dot = path.find_last_of("./");
  if (dot == std::string_view::npos || path[dot] != '.') return {};
  std::string extension(path.substr(dot + 1));
  for (char& c : extension) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return extension;
}

}  // namespace hone::source
