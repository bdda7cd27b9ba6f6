#include "spirv/stage.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace hone::spirv {
namespace {

constexpr std::uint32_t nvidia_task_model = 5267;
constexpr std::uint32_t nvidia_mesh_model = 5268;

template <typename Value>
const StageInfo* find_by(Value StageInfo::* column, Value value) {
  const StageInfo* found = std::ranges::find(stages, value, column);
  return found == std::end(stages) ? nullptr : found;
}

}  // namespace

const StageInfo* stage_of_model(std::uint32_t execution_model) {
  if (execution_model == nvidia_task_model) return &stage_info(Stage::task);
  if (execution_model == nvidia_mesh_model) return &stage_info(Stage::mesh);
  return find_by(&StageInfo::execution_model, execution_model);
}

const StageInfo* stage_of_vulkan_bit(std::uint32_t bit) { return find_by(&StageInfo::vulkan_bit, bit); }

const StageInfo* stage_named(std::string_view name) { return find_by(&StageInfo::name, name); }

std::string_view model_name(std::uint32_t execution_model) {
  const StageInfo* info = stage_of_model(execution_model);
  return info ? info->name : "other";
}

std::optional<Stage> stage_from_name(std::string_view name) {
  for (const StageInfo& info : stages) {
    if (name == info.short_name || name == info.glslc_name) return info.stage;
  }
  return std::nullopt;
}

std::optional<Stage> stage_from_file_name(std::string_view path) {
  if (base::file_extension(path) == "glsl") path.remove_suffix(std::string_view(".glsl").size());
  return stage_from_name(base::file_extension(path));
}

std::string stage_name_list() {
  std::string list;
  for (const StageInfo& info : stages) list.append(list.empty() ? "" : ", ").append(info.short_name);
  return list;
}

}  // namespace hone::spirv
