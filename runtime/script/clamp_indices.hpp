#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace hone::script {

// Keeps the indices of access chains within their vectors, matrices and arrays, for scripts that ask for
// --graphics-robust-access. It works on the words of a valid module, so that a native run has no part of Hone in it.
[[nodiscard]] std::vector<std::uint32_t> clamp_indices(std::span<const std::uint32_t> spirv);

}  // namespace hone::script
