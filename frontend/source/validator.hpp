// SPIRV-Tools' validator, set to allow whatever an optional device feature allows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace hone::source {

inline constexpr std::uint32_t newest_vulkan_minor = 4;
inline constexpr std::uint32_t newest_spirv_minor = 6;

struct Violation {
  std::string message;
  std::size_t instruction = 0;  // from 1; 0 where unknown
  // The validator stopped at an opcode or enumerant that it has never heard of.
  bool is_outside_grammar = false;
  // The validator was not run, as it might never finish.
  bool is_past_limit = false;
};

// Without `vulkan_minor`, a module is valid if some version of Vulkan takes it.
std::optional<Violation> validate(std::span<const std::uint32_t> spirv, std::optional<std::uint32_t> vulkan_minor,
                                  bool skip_block_layout = false);

// The newest SPIR-V 1.N that every device of this Vulkan version takes.
std::uint32_t guaranteed_spirv_minor(std::uint32_t vulkan_minor);

// The oldest Vulkan 1.N that takes this SPIR-V version, if need be through VK_KHR_spirv_1_4.
std::uint32_t required_vulkan_minor(std::uint32_t spirv_minor);

}  // namespace hone::source
