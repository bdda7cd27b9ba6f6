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
  // If that is because the module declares something newer than the validator: "an extension", "a capability" or
  // "a version of SPIR-V". Without such evidence, an unknown word is damage.
  std::string newer_thing;
  // The validator was not run, as it might never finish.
  bool is_past_limit = false;
};

struct Leniency {
  bool skip_block_layout = false;
  // This also waives Vulkan's own rules, such as that no struct holds a resource.
  bool before_hlsl_legalization = false;
};

// Without `vulkan_minor`, a module is valid if some version of Vulkan takes it. A library, which Vulkan takes only once
// it is linked, is held to SPIR-V's rules alone.
std::optional<Violation> validate(std::span<const std::uint32_t> spirv, std::optional<std::uint32_t> vulkan_minor,
                                  Leniency leniency = {});

}  // namespace hone::validation
