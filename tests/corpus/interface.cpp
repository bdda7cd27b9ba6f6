#include "tests/corpus/interface.hpp"

#include <algorithm>
#include <map>

#include "spirv/module_index.hpp"

namespace hone::test {
namespace {

using spirv::ModuleIndex;
using spirv::Op;
using spirv::RawInstruction;
using Id = std::uint32_t;

bool is_variable(const RawInstruction& in) { return in.op() == Op::Variable || in.op() == Op::UntypedVariableKHR; }

bool is_interface(const RawInstruction& in) {
  const auto storage = static_cast<spv::StorageClass>(in[2]);
  return is_variable(in) && storage != spv::StorageClass::Function && storage != spv::StorageClass::Private &&
         storage != spv::StorageClass::Workgroup;
}

// Spells out what an id stands for, so that two numberings of one interface read the same.
class Speller {
 public:
  explicit Speller(const ModuleIndex& module) : module_(module) {}

  [[nodiscard]] std::string spell(Id id, int pointer_depth = 0) const {
    const RawInstruction in = module_.definition(id);
    // Physical pointers can form cycles.
    if (in.op() == Op::TypePointer && ++pointer_depth > 3) return "...";
    const bool is_null = in.op() == Op::ConstantNull;
    const spirv::OpcodeInfo& info = spirv::opcode_info(in.op());
    std::string text = std::string("(") + spirv::name_of(is_null ? Op::Constant : in.op());
    if (info.has_type) text += spell(in[0], pointer_depth);
    const auto operands = in.operands().subspan(info.has_type + info.has_result);
    text += is_null ? " 0" : spell_operands(in.op(), is_variable(in) ? operands.first(1) : operands, pointer_depth);
    // Equal types and constants may become one, with one name.
    if (is_variable(in) || in.op() == Op::TypeStruct || module_.decoration(id, spv::Decoration::SpecId))
      text.append(" ").append(module_.name(id));
    for (std::uint32_t member = 0; in.op() == Op::TypeStruct && member < operands.size(); ++member)
      text.append(" .").append(module_.name(id, member));
    for (const ModuleIndex::Decoration& decoration : module_.decorations(id)) {
      text += " [" + std::to_string(decoration.member) + " " + std::to_string(decoration.kind) +
              spell_all(decoration.operands, decoration.operands_are_ids, pointer_depth) + "]";
    }
    return text + ")";
  }

  [[nodiscard]] std::string spell_all(std::span<const std::uint32_t> words, bool are_ids, int pointer_depth = 0) const {
    std::string text;
    for (const std::uint32_t word : words) text += " " + (are_ids ? spell(word, pointer_depth) : std::to_string(word));
    return text;
  }

 private:
  [[nodiscard]] std::string spell_operands(Op op, std::span<const std::uint32_t> words, int pointer_depth) const {
    const auto specs = spirv::operand_specs(spirv::opcode_info(op).operands);
    std::string text;
    for (std::size_t i = 0; i < words.size(); ++i) {
      const spirv::OperandKind kind = specs[std::min(i, specs.size() - 1)].kind;
      text += spell_all(words.subspan(i, 1), kind == spirv::OperandKind::id, pointer_depth);
      if (kind == spirv::OperandKind::spec_opcode)
        return text + spell_operands(static_cast<Op>(words[i]), words.subspan(i + 1), pointer_depth);
    }
    return text;
  }

  const ModuleIndex& module_;
};

}  // namespace

std::multiset<std::string> describe_interface(std::span<const std::uint32_t> spirv) {
  const ModuleIndex module(spirv);
  const Speller speller(module);
  std::multiset<std::string> facts;
  std::map<Id, std::string> entry_names;
  for (const RawInstruction& in : module.instructions()) {
    if (in.op() == Op::EntryPoint) {
      entry_names[in[1]] = in.string_at(2);
      const std::string entry = "entry " + std::to_string(in[0]) + " " + entry_names[in[1]];
      facts.insert(entry);
      for (const Id id : in.operands().subspan(3 + in.string_at(2).size() / 4)) {
        if (is_interface(module.definition(id))) facts.insert(entry + " lists " + speller.spell(id));
      }
    } else if (in.op() == Op::ExecutionMode || in.op() == Op::ExecutionModeId) {
      facts.insert(entry_names[in[0]] + " has mode " + std::to_string(in[1]) +
                   speller.spell_all(in.operands().subspan(2), in.op() == Op::ExecutionModeId));
    } else if (is_interface(in) ||
               (spirv::opcode_info(in.op()).has_type && module.decoration(in[1], spv::Decoration::SpecId))) {
      facts.insert(speller.spell(in[1]));
    }
  }
  return facts;
}

}  // namespace hone::test
