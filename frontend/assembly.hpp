// SPIR-V assembly, through SPIRV-Tools.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/diagnostics.hpp"
#include "spirv/binary.hpp"

namespace hone::frontend {

bool is_assembly(std::string_view text);

// N of a leading "; Version: 1.N", as the disassembler writes it.
std::optional<std::uint32_t> version_comment(std::string_view text);

// The header says SPIR-V 1.6, whatever the text needs.
std::optional<spirv::Words> assemble(std::string_view text, std::string_view name, base::Diagnostics& diagnostics);

std::optional<std::string> disassemble(std::span<const std::uint32_t> spirv, bool names_ids);

// The line that holds an instruction, both counted from 1; 0 where there is none.
std::uint32_t line_of_instruction(std::string_view text, std::size_t instruction);

}  // namespace hone::frontend
