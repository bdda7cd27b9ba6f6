#include "runtime/layer/module_outline.hpp"

#include <algorithm>
#include <spirv/unified1/spirv.hpp>

#include "spirv/instructions.hpp"
#include "spirv/stage.hpp"

namespace hone::layer {

std::optional<ModuleOutline> ModuleOutline::read(std::span<const std::uint32_t> code) {
  if (code.size() <= spirv::header_words || code[0] != spv::MagicNumber) return {};
  ModuleOutline outline{.used_features = spirv::features_used_by(code)};
  std::size_t end = 0;
  for (const spirv::RawInstruction instruction : spirv::Instructions(code)) {
    end = instruction.offset + instruction.words.size();
    if (instruction.opcode() == spv::OpEntryPoint) {
      outline.entry_points.push_back({std::string(instruction.string_at(2)), instruction[0]});
    } else if (instruction.opcode() == spv::OpDecorate && instruction[1] == spv::DecorationSpecId) {
      outline.specialization_ids.push_back(instruction[2]);
    }
  }
  if (end != code.size()) return {};
  std::ranges::sort(outline.specialization_ids);
  return outline;
}

std::optional<EntryPoint> ModuleOutline::find_entry_point(VkShaderStageFlagBits stage, std::string_view name) const {
  for (const EntryPoint& entry_point : entry_points) {
    const spirv::StageInfo* kind = spirv::stage_of_model(entry_point.execution_model);
    if (entry_point.name == name && kind && (kind->vulkan_bit & stage)) return entry_point;
  }
  return {};
}

}  // namespace hone::layer
