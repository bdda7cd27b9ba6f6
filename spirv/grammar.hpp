// SPIR-V's grammar, generated from the installed SPIRV-Headers.
//
// Op holds SPIR-V's opcodes, then one for each GLSL.std.450 instruction (Op::GlslFAbs), then the debug
// instructions that sit among a block's code.
#pragma once

#include <cstdint>
#include <span>

#include "spirv/opcodes.hpp"

namespace hone::spirv {

enum class OperandKind : std::uint8_t {
  id,
  literal,
  string,
  number,  // as wide as the result type
  spec_opcode,
  value_enum,
  bit_enum,
  id_id,
  id_literal,
  literal_id,
};
enum class Quantifier : std::uint8_t { one, optional, any };

struct OperandSpec {
  OperandKind kind;
  Quantifier quantifier;
  std::uint8_t enum_index;
  bool must_be_constant;
};

struct TableRange {
  std::uint16_t first;
  std::uint16_t count;
};

struct OpcodeInfo {
  const char* name;     // empty for an opcode outside the grammar
  TableRange operands;  // without result type and result
  bool has_type;
  bool has_result;
  bool declares_type;
};

struct Enumerant {
  std::uint32_t value;
  const char* name;
  TableRange parameters;
};

const OpcodeInfo& opcode_info(Op op);
std::span<const OperandSpec> operand_specs(TableRange range);
const char* enum_name(std::uint8_t enum_index);
// Null for a value outside the grammar.
const Enumerant* find_enumerant(std::uint8_t enum_index, std::uint32_t value);
// Bit i is set where operand i of an instruction of OpenCL.DebugInfo.100, or else of DebugInfo, is not an id.
std::uint32_t debug_literal_mask(bool is_opencl, std::uint32_t instruction);

inline const char* name_of(Op op) { return opcode_info(op).name; }
constexpr bool is_extended(Op op) { return op == Op::ExtInst || op == Op::ExtInstWithForwardRefsKHR; }
constexpr bool is_debug(Op op) { return static_cast<std::uint32_t>(op) >= first_debug_opcode; }
constexpr bool is_glsl(Op op) { return static_cast<std::uint32_t>(op) >= first_glsl_opcode && !is_debug(op); }

}  // namespace hone::spirv
