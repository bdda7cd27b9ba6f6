#include "tests/corpus/interface.hpp"

#include <spirv-tools/libspirv.hpp>

#include <map>
#include <spirv/unified1/spirv.hpp11>
#include <stdexcept>
#include <vector>

#include "validate/newer_extensions.hpp"

namespace hone::test {
namespace {

using spv::Op;

struct Operand {
  std::uint32_t word;
  bool is_id;
};

struct Instruction {
  Op op;
  std::uint32_t result;
  std::vector<Operand> operands;  // the result type first
};

class Describer {
 public:
  explicit Describer(std::span<const std::uint32_t> spirv) {
    const spvtools::Context context(SPV_ENV_UNIVERSAL_1_6);
    if (spvBinaryParse(context.CContext(), this, spirv.data(), spirv.size(), nullptr, add, nullptr) != SPV_SUCCESS)
      throw std::invalid_argument("not SPIR-V");
  }

  std::multiset<std::string> describe() {
    std::multiset<std::string> facts;
    for (const Instruction& instruction : preamble_) {
      const std::size_t function = instruction.op == Op::OpEntryPoint ? 1 : 0;
      std::string text = "entry " + std::to_string(instruction.operands[1 - function].word) + " " +
                         entry_names_[instruction.operands[function].word];
      for (const Operand& operand : std::span(instruction.operands).subspan(2)) {
        if (function && operand.is_id && is_interface(definitions_[operand.word]))
          facts.insert(text + " lists " + of(operand));
        if (!function || !operand.is_id) text += " " + of(operand);
      }
      facts.insert(text);
    }
    for (const auto& [id, instruction] : definitions_) {
      const bool has_spec_id = instruction.op >= Op::OpSpecConstantTrue && instruction.op <= Op::OpSpecConstant &&
                               is_decorated_.contains(id);
      if (is_interface(instruction) || has_spec_id) facts.insert(of({id, true}));
    }
    return facts;
  }

 private:
  static spv_result_t add(void* self, const spv_parsed_instruction_t* parsed) {
    Instruction instruction{static_cast<Op>(parsed->opcode), parsed->result_id, {}};
    for (const spv_parsed_operand_t& operand : std::span(parsed->operands, parsed->num_operands)) {
      const bool is_id = operand.type == SPV_OPERAND_TYPE_ID || operand.type == SPV_OPERAND_TYPE_TYPE_ID;
      for (std::uint32_t i = 0; i < operand.num_words && operand.type != SPV_OPERAND_TYPE_RESULT_ID; ++i)
        instruction.operands.push_back({parsed->words[operand.offset + i], is_id});
    }
    static_cast<Describer*>(self)->add(instruction);
    return SPV_SUCCESS;
  }

  void add(const Instruction& instruction) {
    const Op op = instruction.op;
    if (op == Op::OpEntryPoint)
      entry_names_[instruction.operands[1].word] = std::to_string(instruction.operands[2].word);
    if (op == Op::OpEntryPoint || op == Op::OpExecutionMode || op == Op::OpExecutionModeId)
      preamble_.push_back(instruction);
    if (op == Op::OpDecorate && instruction.operands[1].word == static_cast<std::uint32_t>(spv::Decoration::SpecId))
      is_decorated_.insert(instruction.operands[0].word);
    if (op == Op::OpName || op == Op::OpMemberName || op == Op::OpDecorate || op == Op::OpMemberDecorate ||
        op == Op::OpDecorateId || op == Op::OpDecorateString || op == Op::OpMemberDecorateString)
      annotations_[instruction.operands[0].word].push_back(instruction);
    if (op == Op::OpGroupDecorate) {
      for (const Operand& target : std::span(instruction.operands).subspan(1))
        for (const Instruction& shared : annotations_[instruction.operands[0].word])
          if (shared.op != Op::OpName) annotations_[target.word].push_back(shared);
    }
    if (op == Op::OpGroupMemberDecorate) {
      for (std::size_t i = 1; i < instruction.operands.size(); i += 2) {
        for (Instruction shared : annotations_[instruction.operands[0].word]) {
          shared.op = Op::OpMemberDecorate;
          shared.operands.insert(shared.operands.begin() + 1, instruction.operands[i + 1]);
          annotations_[instruction.operands[i].word].push_back(shared);
        }
      }
    }
    if (instruction.result) definitions_[instruction.result] = instruction;
  }

  static bool is_variable(const Instruction& instruction) {
    constexpr auto untyped_variable = static_cast<Op>(4418);
    return instruction.op == Op::OpVariable || instruction.op == untyped_variable;
  }

  static bool is_interface(const Instruction& instruction) {
    if (!is_variable(instruction)) return false;
    const auto storage = static_cast<spv::StorageClass>(instruction.operands[1].word);
    return storage != spv::StorageClass::Function && storage != spv::StorageClass::Private &&
           storage != spv::StorageClass::Workgroup;
  }

  std::string of(Operand operand, int pointer_depth = 0) {
    if (!operand.is_id) return std::to_string(operand.word);
    const Instruction& instruction = definitions_[operand.word];
    // Physical pointers can form cycles.
    if (instruction.op == Op::OpTypePointer && ++pointer_depth > 3) return "...";
    if (instruction.op == Op::OpConstantNull)
      return "(" + std::to_string(static_cast<int>(Op::OpConstant)) + " " + of(instruction.operands[0]) + " 0)";
    std::string text = "(" + std::to_string(static_cast<int>(instruction.op));
    const std::span<const Operand> operands = instruction.operands;
    for (const Operand& inner : is_variable(instruction) ? operands.first(2) : operands)
      text += " " + of(inner, pointer_depth);
    // Equal types and constants may become one, with one name.
    const bool has_own_name =
        is_variable(instruction) || instruction.op == Op::OpTypeStruct || is_decorated_.contains(operand.word);
    std::set<std::string> annotations;
    for (const Instruction& annotation : annotations_[operand.word]) {
      if (annotation.op == Op::OpName && !has_own_name) continue;
      std::string entry = " [" + std::to_string(static_cast<int>(annotation.op));
      for (const Operand& inner : std::span(annotation.operands).subspan(1)) entry += " " + of(inner, pointer_depth);
      annotations.insert(entry + "]");
    }
    for (const std::string& entry : annotations) text += entry;
    return text + ")";
  }

  std::vector<Instruction> preamble_;
  std::map<std::uint32_t, Instruction> definitions_;
  std::map<std::uint32_t, std::vector<Instruction>> annotations_;
  std::map<std::uint32_t, std::string> entry_names_;
  std::set<std::uint32_t> is_decorated_;  // with SpecId
};

}  // namespace

std::multiset<std::string> describe_interface(std::span<const std::uint32_t> spirv) {
  const std::optional<spirv::Words> parsable = validation::without_newer_extensions(spirv);
  return Describer(parsable ? *parsable : spirv).describe();
}

}  // namespace hone::test
