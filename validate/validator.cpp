#include "validate/validator.hpp"

#include <algorithm>
#include <array>
#include <spirv-tools/libspirv.hpp>
#include <stdexcept>
#include <string_view>

#include "base/text.hpp"
#include "spirv/instructions.hpp"
#include "validate/newer_extensions.hpp"
#include "validate/type_limits.hpp"

namespace hone::validation {
namespace {

// Under Vulkan's rules, these releases never return from a load through a loaded pointer in a module with heaps.
bool may_hang_vulkan_rules(std::span<const std::uint32_t> spirv) {
  constexpr std::uint32_t descriptor_heap = 5128;
  constexpr std::array loadable_pointers{4441U, 4442U, 5347U};  // variable pointers, and buffer addresses
  const std::string_view release = spvSoftwareVersionString();
  if (!release.ends_with("2026.1") && !release.ends_with("2026.2")) return false;
  bool has_heap = false;
  bool has_pointers = false;
  for (const spirv::RawInstruction in : spirv::Instructions(spirv)) {
    if (in.op() != spirv::Op::Capability) break;
    has_heap |= in[0] == descriptor_heap;
    has_pointers |= std::ranges::count(loadable_pointers, in[0]) != 0;
  }
  return has_heap && has_pointers;
}

bool is_library(std::span<const std::uint32_t> spirv) {
  constexpr std::uint32_t linkage = 5;
  for (const spirv::RawInstruction in : spirv::Instructions(spirv)) {
    if (in.op() != spirv::Op::Capability) break;
    if (in[0] == linkage) return true;
  }
  return false;
}

spv_target_env environment(std::uint32_t vulkan_minor, std::span<const std::uint32_t> spirv) {
  if (may_hang_vulkan_rules(spirv) || is_library(spirv)) return SPV_ENV_UNIVERSAL_1_6;
  if (vulkan_minor == 1 && spirv::spirv_minor_of(spirv) == 4) return SPV_ENV_VULKAN_1_1_SPIRV_1_4;
  // An older SPIRV-Tools lacks the newest versions; its own newest is the closest.
  spv_target_env result = SPV_ENV_VULKAN_1_0;
  while (!spvParseVulkanEnv(1U << 22 | vulkan_minor << 12, 1U << 16, &result) && vulkan_minor > 0) --vulkan_minor;
  return result;
}

// A template, because the last two settings exist only in newer versions of SPIRV-Tools.
template <typename Settings>
void allow_optional_features(Settings& settings) {
  settings.SetScalarBlockLayout(true);
  settings.SetWorkgroupScalarBlockLayout(true);
  settings.SetAllowLocalSizeId(true);
  if constexpr (requires { settings.SetAllowOffsetTextureOperand(true); }) settings.SetAllowOffsetTextureOperand(true);
  if constexpr (requires { settings.SetAllowVulkan32BitBitwise(true); }) settings.SetAllowVulkan32BitBitwise(true);
}

// The binary parser has no error code of its own for this.
bool names_unknown_word(std::string_view message) {
  const auto has = [&](std::string_view part) { return message.find(part) != std::string_view::npos; };
  return message.starts_with("Invalid ") &&
         (has("Invalid opcode: ") || has(" operand: ") || has("Invalid extended instruction "));
}

std::optional<Violation> run_validator(std::span<const std::uint32_t> spirv, spv_target_env target, Leniency leniency,
                                       bool friendly_names) {
  spvtools::ValidatorOptions settings;
  allow_optional_features(settings);
  settings.SetSkipBlockLayout(leniency.skip_block_layout);
  settings.SetBeforeHlslLegalization(leniency.before_hlsl_legalization);
  settings.SetFriendlyNames(friendly_names);
  Violation violation;
  spvtools::SpirvTools tools(leniency.before_hlsl_legalization ? SPV_ENV_UNIVERSAL_1_6 : target);
  tools.SetMessageConsumer([&](spv_message_level_t level, const char*, const spv_position_t& at, const char* text) {
    if (level > SPV_MSG_ERROR || !violation.message.empty()) return;
    violation.message = base::trim(text);
    violation.instruction = at.index;
    violation.is_outside_grammar = names_unknown_word(violation.message);
  });
  try {
    if (tools.Validate(spirv.data(), spirv.size(), settings)) return std::nullopt;
  } catch (const std::out_of_range&) {
    // Some of its checks read an operand of whatever an id names before they know what that is.
    violation.message = "an operand names the wrong kind of instruction";
  }
  return violation;
}

}  // namespace

std::optional<Violation> validate(std::span<const std::uint32_t> spirv, std::optional<std::uint32_t> vulkan_minor,
                                  Leniency leniency) {
  if (const auto limit = exceeded_type_limit(spirv)) {
    return Violation{.message = *limit + ", which is too much to validate", .is_past_limit = true};
  }
  const std::uint32_t first = vulkan_minor.value_or(spirv::required_vulkan_minor(spirv::spirv_minor_of(spirv)));
  // Naming ids costs a pass over the module, so it waits until there is a message to write.
  const std::optional<Violation> violation = run_validator(spirv, environment(first, spirv), leniency, false);
  if (!violation) return std::nullopt;
  if (const auto older = violation->is_outside_grammar ? without_newer_extensions(spirv) : std::nullopt) {
    return validate(*older, vulkan_minor, leniency);
  }
  std::optional<Violation> last =
      run_validator(spirv, environment(vulkan_minor.value_or(spirv::newest_vulkan_minor), spirv), leniency, true);
  if (last && last->is_outside_grammar) last->newer_thing = unknown_declaration(spirv);
  if (last && !vulkan_minor && has_future_version(spirv)) last->newer_thing = "a version of SPIR-V";
  return last;
}

}  // namespace hone::validation
