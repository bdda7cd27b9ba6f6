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

// The grammar's own classes of instructions, as far as Hone asks about them.
enum class OpcodeClass : std::uint8_t { other, image, atomic, subgroup };

constexpr std::uint8_t in_no_version = 0xff;

struct OpcodeInfo {
  const char* name;         // empty for an opcode outside the grammar
  TableRange operands;      // without result type and result
  TableRange capabilities;  // any one of which allows it
  bool has_type;
  bool has_result;
  bool declares_type;
  OpcodeClass opcode_class;
  std::uint8_t since_minor;  // the first SPIR-V 1.N that has it without an extension
};

struct Enumerant {
  std::uint32_t value;
  const char* name;
  TableRange parameters;
  TableRange implied;  // of a capability
};

// For the two functions below, which are too hot to be calls.
extern const OpcodeInfo opcode_table[];
extern const std::uint16_t opcode_rows[];
extern const OperandSpec operand_table[];

inline const OpcodeInfo& opcode_info(Op op) {
  const auto number = static_cast<std::uint32_t>(op);
  return opcode_table[number < opcode_count ? opcode_rows[number] : 0];
}
inline std::span<const OperandSpec> operand_specs(TableRange range) {
  return {operand_table + range.first, range.count};
}
std::span<const std::uint32_t> capability_list(TableRange range);
const char* enum_name(std::uint8_t enum_index);
// Null for a value outside the grammar.
const Enumerant* find_enumerant(std::uint8_t enum_index, std::uint32_t value);
// Bit i is set where operand i of an instruction of OpenCL.DebugInfo.100, or else of DebugInfo, is not an id.
std::uint32_t debug_literal_mask(bool is_opencl, std::uint32_t instruction);

inline const char* name_of(Op op) { return opcode_info(op).name; }
inline OpcodeClass class_of(Op op) { return opcode_info(op).opcode_class; }
inline bool declares_type(Op op) { return opcode_info(op).declares_type; }
constexpr bool is_extended(Op op) { return op == Op::ExtInst || op == Op::ExtInstWithForwardRefsKHR; }
constexpr bool is_debug(Op op) { return static_cast<std::uint32_t>(op) >= first_debug_opcode; }
constexpr bool is_glsl(Op op) { return static_cast<std::uint32_t>(op) >= first_glsl_opcode && !is_debug(op); }

}  // namespace hone::spirv
