// Which SPIR-V a device accepts, by the registry's list of what enables each capability and extension.
#include <algorithm>
#include <cstring>
#include <spirv/unified1/spirv.hpp>

#include "runtime/device/context.hpp"
#include "runtime/device/features.hpp"

namespace hone::runtime {
namespace {

struct Requirement {
  std::string_view name;
  std::string_view alternatives;
  std::uint32_t number;
};

#include "runtime/spirv_requirements.inc"

constexpr std::size_t header_words = 5;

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

std::optional<std::string> missing_extension(const Abilities& enabled, std::span<const std::uint32_t> literal) {
  const auto* text = reinterpret_cast<const char*>(literal.data());
  const std::string name(text, strnlen(text, literal.size_bytes()));
  const auto* known = std::ranges::find(extensions, name, &Requirement::name);
  if (known != std::end(extensions) && has_any(enabled, known->alternatives)) return std::nullopt;
  return "SPIR-V extension " + name;
}

}  // namespace

std::optional<std::string> Device::missing_for(std::span<const std::uint32_t> spirv) const {
  if (spirv.size() < header_words || spirv[0] != spv::MagicNumber) throw DeviceError("the shader is not SPIR-V");
  const Abilities& enabled = context_->enabled();
  const std::uint32_t minor = spirv[1] >> 8 & 0xff;
  if (minor >= std::size(version_alternatives) || !has_any(enabled, version_alternatives[minor])) {
    return "SPIR-V 1." + std::to_string(minor);
  }
  // Capabilities and extensions open a module.
  for (auto rest = spirv.subspan(header_words); !rest.empty();) {
    const std::uint32_t length = rest[0] >> spv::WordCountShift;
    const std::uint32_t opcode = rest[0] & spv::OpCodeMask;
    if (length < 2 || length > rest.size() || (opcode != spv::OpCapability && opcode != spv::OpExtension)) break;
    auto missing = opcode == spv::OpCapability ? missing_capability(enabled, rest[1])
                                               : missing_extension(enabled, rest.subspan(1, length - 1));
    if (missing) return missing;
    rest = rest.subspan(length);
  }
  return std::nullopt;
}

}  // namespace hone::runtime
