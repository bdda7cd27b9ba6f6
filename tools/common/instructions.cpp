#include "tools/common/instructions.hpp"

#include <stdexcept>

#include "spirv/binary.hpp"

namespace hone::tools {

std::string RawInstruction::string_at(std::size_t index) const {
  if (index >= operands.size()) return {};
  const std::string_view bytes = spirv::as_bytes(operands.subspan(index));
  return std::string(bytes.substr(0, bytes.find('\0')));
}

std::vector<RawInstruction> split_instructions(std::span<const std::uint32_t> spirv) {
  std::vector<RawInstruction> instructions;
  for (std::size_t at = spirv::header_words; at < spirv.size();) {
    const std::size_t length = spirv[at] >> spv::WordCountShift;
    if (length == 0 || length > spirv.size() - at) {
      throw std::invalid_argument("the SPIR-V binary is truncated or damaged at word " + std::to_string(at));
    }
    instructions.push_back({static_cast<spv::Op>(spirv[at] & spv::OpCodeMask), spirv.subspan(at + 1, length - 1)});
    at += length;
  }
  return instructions;
}

}  // namespace hone::tools
