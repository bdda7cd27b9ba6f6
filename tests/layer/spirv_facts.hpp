// Questions about SPIR-V, answered without Hone's own reader.
#pragma once

#include <cstdint>
#include <span>
#include <spirv/unified1/spirv.hpp>

#include "spirv/instructions.hpp"

namespace hone::testing {

// Counts the instructions with this opcode, and with this value in word `position` if that is not 0.
inline int count_instructions(std::span<const std::uint32_t> code, spv::Op opcode, std::size_t position = 0,
                              std::uint32_t value = 0) {
  int count = 0;
  for (const spirv::RawInstruction instruction : spirv::Instructions(code)) {
    count += instruction.opcode() == opcode && (position == 0 || instruction[position - 1] == value);
  }
  return count;
}

inline bool declares_int64(std::span<const std::uint32_t> code) {
  return count_instructions(code, spv::OpCapability, 1, spv::CapabilityInt64) != 0 ||
         count_instructions(code, spv::OpTypeInt, 2, 64) != 0;
}

inline bool has_specialization_constants(std::span<const std::uint32_t> code) {
  return count_instructions(code, spv::OpDecorate, 2, spv::DecorationSpecId) != 0;
}

}  // namespace hone::testing
