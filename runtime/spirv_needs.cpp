#include "runtime/spirv_needs.hpp"

#include <algorithm>
#include <spirv/unified1/spirv.hpp>

#include "base/text.hpp"
#include "spirv/instructions.hpp"

namespace hone::runtime {
namespace {

struct Requirement {
  std::string_view name;
  std::string_view alternatives;
  std::uint32_t number;
};

#include "runtime/spirv_requirements.inc"

// By SPIR-V's minor version.
constexpr std::string_view version_alternatives[] = {
    "VK_VERSION_1_0", "VK_VERSION_1_1", "VK_VERSION_1_1", "VK_VERSION_1_1", "VK_VERSION_1_2 VK_KHR_spirv_1_4",
    "VK_VERSION_1_2", "VK_VERSION_1_3"};

Need capability_need(std::uint32_t number) {
  const auto* known = std::ranges::find(capabilities, number, &Requirement::number);
  if (known == std::end(capabilities)) return {"SPIR-V capability " + std::to_string(number)};
  return {"SPIR-V capability " + std::string(known->name), known->alternatives};
}

Need extension_need(std::string_view name) {
  const auto* known = std::ranges::find(extensions, name, &Requirement::name);
  return {"SPIR-V extension " + std::string(name), known == std::end(extensions) ? "" : known->alternatives};
}

}  // namespace

bool has_any(const Abilities& abilities, std::string_view names) {
  return std::ranges::any_of(base::split(names, ' '),
                             [&](const std::string& name) { return abilities.contains(name); });
}

std::vector<Need> unmet_needs(std::span<const std::uint32_t> spirv, const Abilities& abilities) {
  if (spirv.size() < spirv::header_words) return {};
  const std::uint32_t minor = spirv::spirv_minor_of(spirv);
  std::vector<Need> needs{{"SPIR-V 1." + std::to_string(minor),
                           minor < std::size(version_alternatives) ? version_alternatives[minor] : ""}};
  // Capabilities and extensions open a module.
  for (const spirv::RawInstruction instruction : spirv::Instructions(spirv)) {
    const bool is_capability = instruction.opcode() == spv::OpCapability;
    if (!is_capability && instruction.opcode() != spv::OpExtension) break;
    needs.push_back(is_capability ? capability_need(instruction[0]) : extension_need(instruction.string_at(0)));
  }
  std::erase_if(needs, [&](const Need& need) { return has_any(abilities, need.alternatives); });
  return needs;
}

}  // namespace hone::runtime
