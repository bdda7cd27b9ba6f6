// What some of spirv-opt's flags ask for is no optimization, but an edit of the binary. Both functions throw
// std::invalid_argument.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "spirv/binary.hpp"

namespace hone::tools {

// Values are written as in SPIR-V assembly. As in spirv-opt, ids that the module lacks are ignored.
spirv::Words set_specialization_defaults(const spirv::Words& spirv, const std::map<std::uint32_t, std::string>& values);

// Removes NonSemantic.* instructions and HLSL reflection decorations, with their extensions.
spirv::Words strip_non_semantic(const spirv::Words& spirv);

}  // namespace hone::tools
