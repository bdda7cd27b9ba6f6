#include "validate/newer_extensions.hpp"

#include <bit>
#include <spirv-tools/libspirv.hpp>

#include "spirv/instructions.hpp"
#include "spirv/versions.hpp"

namespace hone::validation {
namespace {

constexpr std::uint32_t op_load_tensor = 5367;
constexpr std::uint32_t capability_shader = 1;
constexpr std::uint32_t capability_decode_vector = 5447;
constexpr std::uint32_t operand_decode_vector = 0x4;
// Aligned, MakePointerAvailable, MakePointerVisible, AliasScopeINTEL and NoAliasINTEL.
constexpr std::uint32_t memory_operands_with_a_word = 0x2 | 0x8 | 0x10 | 0x10000 | 0x20000;

void remove_decoding_function(spirv::Words& load) {
  constexpr std::size_t memory_mask = 6;
  if (load.size() <= memory_mask) return;
  const std::size_t tensor_mask = memory_mask + 1 + std::popcount(load[memory_mask] & memory_operands_with_a_word);
  if (tensor_mask + 1 >= load.size() || (load[tensor_mask] & operand_decode_vector) == 0) return;
  load[tensor_mask] &= ~operand_decode_vector;
  load.pop_back();
  load[0] -= 1 << 16;
}

}  // namespace

std::optional<spirv::Words> without_newer_extensions(std::span<const std::uint32_t> spirv) {
  if (!spirv::is_whole(spirv)) return std::nullopt;
  spirv::Words result(spirv.begin(), spirv.begin() + spirv::header_words);
  bool is_declared = false;
  spirv::Words instruction;
  for (const spirv::RawInstruction in : spirv::Instructions(spirv)) {
    instruction.assign(in.words.begin(), in.words.end());
    if (in.op() == spirv::Op::Capability && instruction.back() == capability_decode_vector) {
      instruction.back() = capability_shader;
      is_declared = true;
    }
    if (in.opcode() == op_load_tensor) remove_decoding_function(instruction);
    result.insert(result.end(), instruction.begin(), instruction.end());
  }
  return is_declared ? std::optional(std::move(result)) : std::nullopt;
}

// The validator has no list to ask, so it is shown a module of these declarations alone.
std::string unknown_declaration(std::span<const std::uint32_t> spirv) {
  if (spirv.size() < spirv::header_words) return {};
  spirv::Words probe{spirv[0], 0x10600, 0, 1, 0};
  for (const spirv::RawInstruction in : spirv::Instructions(spirv)) {
    if (in.op() != spirv::Op::Capability && in.op() != spirv::Op::Extension) break;
    probe.insert(probe.end(), in.words.begin(), in.words.end());
  }
  probe.insert(probe.end(), {3 << 16 | static_cast<std::uint32_t>(spirv::Op::MemoryModel), 0, 1});
  std::string unknown;
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&, const char* text) {
    const std::string_view message = text;
    if (message.starts_with("Invalid capability operand")) unknown = "a capability";
    if (message.starts_with("Found unrecognized extension")) unknown = "an extension";
  });
  tools.Validate(probe);
  return unknown;
}

bool has_future_version(std::span<const std::uint32_t> spirv) {
  constexpr std::uint32_t furthest_minor = 15;
  const std::uint32_t minor = spirv::spirv_minor_of(spirv);
  return minor > spirv::newest_spirv_minor && minor <= furthest_minor && spirv[1] == (0x10000 | minor << 8);
}

}  // namespace hone::validation
