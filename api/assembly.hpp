// Assembling at the right SPIR-V version, which only the validator can tell.
#pragma once

#include <optional>
#include <string_view>

#include "base/diagnostics.hpp"
#include "hone/hone.hpp"
#include "spirv/binary.hpp"

namespace hone::api {

// The text does not say its SPIR-V version. It is `options.spirv_minor`, or else the first at which the module is
// valid of: a "; Version: 1.N" comment, the target's own version, and the rest from the oldest up.
std::optional<spirv::Words> assemble(std::string_view text, std::string_view name, const CompileOptions& options,
                                     base::Diagnostics& diagnostics);

}  // namespace hone::api
