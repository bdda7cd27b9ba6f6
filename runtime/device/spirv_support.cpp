// Which SPIR-V a device accepts, by the registry's list of what enables each capability and extension.
#include <algorithm>
#include <spirv/unified1/spirv.hpp>

#include "base/text.hpp"
#include "runtime/device/context.hpp"
#include "runtime/device/features.hpp"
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

struct Need {
  std::string name;
  std::string_view alternatives;  // none for what Vulkan does not know
};

Need capability_need(std::uint32_t number) {
  const auto* known = std::ranges::find(capabilities, number, &Requirement::number);
  if (known == std::end(capabilities)) return {"SPIR-V capability " + std::to_string(number)};
  return {"SPIR-V capability " + std::string(known->name), known->alternatives};
}

Need extension_need(std::string_view name) {
  const auto* known = std::ranges::find(extensions, name, &Requirement::name);
  return {"SPIR-V extension " + std::string(name), known == std::end(extensions) ? "" : known->alternatives};
}

std::vector<Need> unmet_needs(std::span<const std::uint32_t> spirv, const Abilities& enabled) {
  if (spirv.size() < spirv::header_words || spirv[0] != spv::MagicNumber) throw DeviceError("the shader is not SPIR-V");
  const std::uint32_t minor = spirv::spirv_minor_of(spirv);
  std::vector<Need> needs{{"SPIR-V 1." + std::to_string(minor),
                           minor < std::size(version_alternatives) ? version_alternatives[minor] : ""}};
  // Capabilities and extensions open a module.
  for (const spirv::RawInstruction instruction : spirv::Instructions(spirv)) {
    const bool is_capability = instruction.opcode() == spv::OpCapability;
    if (!is_capability && instruction.opcode() != spv::OpExtension) break;
    needs.push_back(is_capability ? capability_need(instruction[0]) : extension_need(instruction.string_at(0)));
  }
  std::erase_if(needs, [&](const Need& need) { return has_any(enabled, need.alternatives); });
  return needs;
}

}  // namespace

std::optional<std::string> Device::missing_for(std::span<const std::uint32_t> spirv) const {
  const std::vector<Need> needs = unmet_needs(spirv, context_->enabled());
  return needs.empty() ? std::nullopt : std::optional(needs.front().name);
}

Abilities Device::disabled_for(std::span<const std::uint32_t> spirv) const {
  Abilities disabled;
  for (const Need& need : unmet_needs(spirv, context_->enabled())) {
    const std::vector<std::string> names = base::split(need.alternatives, ' ');
    const auto first = std::ranges::find_if(names, [&](const auto& name) { return info().offered.contains(name); });
    if (first != names.end()) disabled.insert(*first);
  }
  return disabled;
}

}  // namespace hone::runtime
