#include "ir/printer.hpp"

#include <charconv>

#include "ir/fold/fold.hpp"

namespace hone::ir {
namespace {

std::string id_text(Instruction instruction) {
  const std::string name = instruction.name();
  return "%" + std::to_string(instruction.id()) + (name.empty() ? "" : "." + name);
}

std::string scalar_text(Type type, std::uint64_t bits) {
  if (type.is_bool()) return bits ? "true" : "false";
  if (type.is_signed() && type.width() - 1 < 64) return std::to_string(sign_extend(bits, type.width()));
  if (!type.is_float()) return std::to_string(bits) + "u";
  std::array<char, 32> text{};
  const double value = decode_float(bits, type.width());
  char* const last = text.data() + text.size();
  char* const end = type.width() == 64 ? std::to_chars(text.data(), last, value).ptr
                                       : std::to_chars(text.data(), last, static_cast<float>(value)).ptr;
  return std::string(text.data(), end) + "f";
}

// Simple types and constants are spelled out; everything else goes by its id.
std::string operand_text(Instruction operand) {
  const Type type(operand);
  if (const auto bits = operand.bits()) return scalar_text(operand.type(), *bits);
  if (operand.is_undefined()) return operand.is_poison() ? "poison" : "undef";
  if (operand.is(Op::TypeVoid)) return "void";
  if (type.is_bool()) return "bool";
  if (type.is_int() || type.is_float())
    return (type.is_float() ? "f" : type.is_signed() ? "i" : "u") + std::to_string(type.width());
  if (type.is_vector()) return operand_text(type.scalar()) + "x" + std::to_string(type.components());
  if (operand.is(Op::ConstantComposite) && operand.type().is_vector()) {
    std::string text;
    operand.for_each_operand([&](Value component) { text += (text.empty() ? "(" : " ") + operand_text(component); });
    return text + ")";
  }
  return id_text(operand);
}

std::string operands_text(Instruction instruction) {
  std::string text;
  const std::span<const OperandSpec> specs = operand_specs(opcode_info(instruction.op()).operands);
  for (std::uint32_t i = 0; i < instruction.operand_count(); ++i) {
    if (!instruction.is_literal(i)) {
      text += " " + operand_text(instruction.operand(i));
      continue;
    }
    const OperandKind kind = i < specs.size() ? specs[i].kind : OperandKind::literal;
    if (kind == OperandKind::string) return text + " \"" + instruction.string(i) + "\"";
    const Enumerant* named =
        kind == OperandKind::value_enum ? spirv::find_enumerant(specs[i].enum_index, instruction.literal(i)) : nullptr;
    text += " " + (named ? named->name : std::to_string(instruction.literal(i)));
  }
  return text;
}

}  // namespace

std::string to_string(Instruction instruction) {
  if (instruction.is(Op::Label)) return id_text(instruction) + ":";
  std::string text = opcode_info(instruction.op()).has_result ? id_text(instruction) + " = " : "";
  text += name_of(instruction.op());
  if (instruction.type()) text += " " + operand_text(instruction.type());
  text += operands_text(instruction);
  constexpr std::array names{" precise", " relaxed", " nonuniform", " nsw", " nuw", " fastmath"};
  for (std::size_t bit = 0; bit < names.size(); ++bit)
    if (instruction.has_flag(1 << bit)) text += names[bit];
  return text;
}

std::string to_string(Module& module) {
  std::string text;
  for (const EntryPoint& entry : module.entry_points)
    text += "entry \"" + entry.name + "\" " + id_text(module[entry.function]) + "\n";
  // By id, since types and constants that passes made are in no list.
  for (Id id = 1; id < module.bound(); ++id) {
    const Instruction global(&module, id);
    if (global.is_in_function() || !opcode_info(global.op()).has_result || global.is(Op::Function) ||
        global.is(Op::FunctionParameter) || operand_text(global)[0] != '%')
      continue;
    text += to_string(global) + "\n";
  }
  for (const Function function : module.functions()) {
    text += "\n" + to_string(function) + "\n";
    for (const Block block : function.blocks()) {
      text += to_string(block) + "\n";
      for (const Instruction instruction : block.instructions()) text += "  " + to_string(instruction) + "\n";
    }
  }
  return text;
}

}  // namespace hone::ir
