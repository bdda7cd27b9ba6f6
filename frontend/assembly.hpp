// SPIR-V assembly, through SPIRV-Tools.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "base/diagnostics.hpp"
#include "hone/hone.hpp"
#include "spirv/binary.hpp"

namespace hone::frontend {

bool is_assembly(std::string_view text);

// The text does not say its SPIR-V version. It is `options.spirv_minor`, or else the first at which the module is
// valid of: a "; Version: 1.N" comment, the target's own version, and the rest from the oldest up.
std::optional<spirv::Words> assemble(std::string_view text, std::string_view name, const CompileOptions& options,
                                     base::Diagnostics& diagnostics);

// The line that holds an instruction, both counted from 1; 0 where there is none.
std::uint32_t line_of_instruction(std::string_view text, std::size_t instruction);

}  // namespace hone::frontend
