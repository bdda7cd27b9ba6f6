// An instruction has 16 bits for its length, which glslang lets overflow without a word.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "frontend/glsl/sources.hpp"

namespace hone::frontend {

bool has_overlong_instruction(std::span<const std::uint32_t> spirv);

// Names the limit, and the line of the list that passes it.
Diagnostic describe_overlong_list(std::string_view preprocessed, const SourceFile& main);

}  // namespace hone::frontend
