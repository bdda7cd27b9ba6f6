// SPIRV-Tools' validator, set to allow whatever an optional device feature allows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "spirv/versions.hpp"

namespace hone::validation {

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

}  // namespace hone::validation
