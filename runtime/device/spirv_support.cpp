// Which SPIR-V a device accepts, by the registry's list of what enables each capability and extension.
#include <algorithm>
#include <spirv/unified1/spirv.hpp>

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

std::optional<std::string> missing_capability(const Abilities& enabled, std::uint32_t number) {
  const auto* known = std::ranges::find(capabilities, number, &Requirement::number);
  if (known == std::end(capabilities)) return "SPIR-V capability " + std::to_string(number);
  if (has_any(enabled, known->alternatives)) return std::nullopt;
  return "SPIR-V capability " + std::string(known->name);
}

std::optional<std::string> missing_extension(const Abilities& enabled, std::string_view name) {
  const auto* known = std::ranges::find(extensions, name, &Requirement::name);
  if (known != std::end(extensions) && has_any(enabled, known->alternatives)) return std::nullopt;
  return "SPIR-V extension " + std::string(name);
}

}  // namespace

std::optional<std::string> Device::missing_for(std::span<const std::uint32_t> spirv) const {
  if (spirv.size() < spirv::header_words || spirv[0] != spv::MagicNumber) throw DeviceError("the shader is not SPIR-V");
  const Abilities& enabled = context_->enabled();
  const std::uint32_t minor = spirv::spirv_minor_of(spirv);
  if (minor >= std::size(version_alternatives) || !has_any(enabled, version_alternatives[minor])) {
    return "SPIR-V 1." + std::to_string(minor);
  }
  // Capabilities and extensions open a module.
  for (const spirv::RawInstruction instruction : spirv::Instructions(spirv)) {
    const bool is_capability = instruction.opcode() == spv::OpCapability;
    if (!is_capability && instruction.opcode() != spv::OpExtension) break;
    auto missing = is_capability ? missing_capability(enabled, instruction[0])
                                 : missing_extension(enabled, instruction.string_at(0));
    if (missing) return missing;
  }
  return std::nullopt;
}

}  // namespace hone::runtime
