#include "runtime/layer/module_outline.hpp"

#include <algorithm>
#include <cstring>
#include <spirv/unified1/spirv.hpp>

namespace hone::layer {
namespace {

constexpr std::size_t header_words = 5;

VkShaderStageFlags stage_of(std::uint32_t execution_model) {
  switch (execution_model) {
    case spv::ExecutionModelVertex: return VK_SHADER_STAGE_VERTEX_BIT;
    case spv::ExecutionModelTessellationControl: return VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT;
    case spv::ExecutionModelTessellationEvaluation: return VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT;
    case spv::ExecutionModelGeometry: return VK_SHADER_STAGE_GEOMETRY_BIT;
    case spv::ExecutionModelFragment: return VK_SHADER_STAGE_FRAGMENT_BIT;
    case spv::ExecutionModelGLCompute: return VK_SHADER_STAGE_COMPUTE_BIT;
    case spv::ExecutionModelTaskNV:
    case spv::ExecutionModelTaskEXT: return VK_SHADER_STAGE_TASK_BIT_EXT;
    case spv::ExecutionModelMeshNV:
    case spv::ExecutionModelMeshEXT: return VK_SHADER_STAGE_MESH_BIT_EXT;
    case spv::ExecutionModelRayGenerationKHR: return VK_SHADER_STAGE_RAYGEN_BIT_KHR;
    case spv::ExecutionModelIntersectionKHR: return VK_SHADER_STAGE_INTERSECTION_BIT_KHR;
    case spv::ExecutionModelAnyHitKHR: return VK_SHADER_STAGE_ANY_HIT_BIT_KHR;
    case spv::ExecutionModelClosestHitKHR: return VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR;
    case spv::ExecutionModelMissKHR: return VK_SHADER_STAGE_MISS_BIT_KHR;
    case spv::ExecutionModelCallableKHR: return VK_SHADER_STAGE_CALLABLE_BIT_KHR;
    default: return 0;
  }
}

std::string literal_string(std::span<const std::uint32_t> words) {
  const auto* text = reinterpret_cast<const char*>(words.data());
  return {text, strnlen(text, words.size_bytes())};
}

void note_instruction(ModuleOutline& outline, std::uint32_t opcode, std::span<const std::uint32_t> operands) {
  if (opcode == spv::OpCapability && !operands.empty()) {
    outline.uses_int64 |= operands[0] == spv::CapabilityInt64 || operands[0] == spv::CapabilityInt64Atomics;
  } else if (opcode == spv::OpEntryPoint && operands.size() > 2) {
    outline.entry_points.push_back({.name = literal_string(operands.subspan(2)), .execution_model = operands[0]});
  } else if (opcode == spv::OpDecorate && operands.size() > 2 && operands[1] == spv::DecorationSpecId) {
    outline.specialization_ids.push_back(operands[2]);
  }
}

}  // namespace

std::optional<ModuleOutline> ModuleOutline::read(std::span<const std::uint32_t> code) {
  if (code.size() <= header_words || code[0] != spv::MagicNumber) return {};
  ModuleOutline outline;
  for (code = code.subspan(header_words); !code.empty();) {
    const std::size_t length = code[0] >> spv::WordCountShift;
    if (length == 0 || length > code.size()) return {};
    note_instruction(outline, code[0] & spv::OpCodeMask, code.subspan(1, length - 1));
    code = code.subspan(length);
  }
  std::ranges::sort(outline.specialization_ids);
  return outline;
}

std::optional<EntryPoint> ModuleOutline::find_entry_point(VkShaderStageFlagBits stage, std::string_view name) const {
  for (const EntryPoint& entry_point : entry_points) {
    if (entry_point.name == name && (stage_of(entry_point.execution_model) & stage)) return entry_point;
  }
  return {};
}

}  // namespace hone::layer
