// A flat view of a SPIR-V binary, for tools that only look at one.
#pragma once

#include <cstdint>
#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <string>
#include <vector>

namespace hone::tools {

struct RawInstruction {
  spv::Op op = spv::Op::OpNop;
  std::span<const std::uint32_t> operands;  // every word after the first

  // Past the end these give 0 and "", so that an invalid module needs no further checks.
  std::uint32_t operator[](std::size_t index) const { return index < operands.size() ? operands[index] : 0; }
  [[nodiscard]] std::string string_at(std::size_t index) const;
};

// Takes words in the host's order. Throws std::invalid_argument where they do not form instructions.
std::vector<RawInstruction> split_instructions(std::span<const std::uint32_t> spirv);

}  // namespace hone::tools
