// glslang can emit extensions that the SPIRV-Tools beside it does not know yet.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "spirv/binary.hpp"

namespace hone::validation {

// A copy for the validator, which can then check all the rest, without what SPV_NV_cooperative_matrix_decode_vector
// adds: a capability, and a second decoding function in tensor loads. Nothing where the module does not use it.
std::optional<spirv::Words> without_newer_extensions(std::span<const std::uint32_t> spirv);

// "a capability" or "an extension" if the module declares one that the validator does not know; otherwise empty.
std::string unknown_declaration(std::span<const std::uint32_t> spirv);

// Whether the header names one of the next few versions of SPIR-V.
bool has_future_version(std::span<const std::uint32_t> spirv);

}  // namespace hone::validation
