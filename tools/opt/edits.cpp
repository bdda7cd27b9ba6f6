#include "tools/opt/edits.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

#include "frontend/assembly.hpp"
#include "tools/common/module_index.hpp"

namespace hone::tools {
namespace {

using spirv::Words;
using spv::Decoration;
using spv::Op;

// Newer than the oldest SPIRV-Headers that Hone builds with.
constexpr auto op_ext_inst_with_forward_refs = static_cast<Op>(4433);

Words header_of(const Words& spirv) { return {spirv.begin(), spirv.begin() + spirv::header_words}; }

void append(Words& spirv, Op op, std::span<const std::uint32_t> operands) {
  spirv.push_back((operands.size() + 1) << spv::WordCountShift | static_cast<std::uint32_t>(op));
  spirv.insert(spirv.end(), operands.begin(), operands.end());
}

[[noreturn]] void refuse_value(const std::string& value) {
  throw std::invalid_argument("'" + value + "' does not suit the type of its specialization constant");
}

// The assembler reads the number, so that its forms and ranges are those of spirv-opt.
Words literal_words(const RawInstruction& type, const std::string& value) {
  const std::string declaration = type.op == Op::OpTypeInt
                                      ? "OpTypeInt " + std::to_string(type[1]) + " " + std::to_string(type[2])
                                      : "OpTypeFloat " + std::to_string(type[1]);
  CompileOptions options;
  options.spirv_minor = 0;
  base::Diagnostics ignored;
  const auto module = frontend::assemble("%1 = " + declaration + "\n%2 = OpConstant %1 " + value, "", options, ignored);
  const bool has_other_encoding = type.op == Op::OpTypeFloat && type.operands.size() > 2;
  if (!module || has_other_encoding) refuse_value(value);
  const std::span<const std::uint32_t> words = split_instructions(*module)[1].operands.subspan(2);
  return {words.begin(), words.end()};
}

bool is_reflection(std::uint32_t decoration) {
  const auto kind = static_cast<Decoration>(decoration);
  return kind == Decoration::UserSemantic || kind == Decoration::UserTypeGOOGLE || kind == Decoration::CounterBuffer;
}

}  // namespace

Words set_specialization_defaults(const Words& spirv, const std::map<std::uint32_t, std::string>& values) {
  const ModuleIndex module(spirv);
  Words result = header_of(spirv);
  for (const RawInstruction& in : module.instructions()) {
    const bool is_settable = in.op >= Op::OpSpecConstantTrue && in.op <= Op::OpSpecConstant;
    const auto id = is_settable ? module.decoration(in[1], Decoration::SpecId) : std::nullopt;
    if (!id || !values.contains(*id)) {
      append(result, in.op, in.operands);
      continue;
    }
    const std::string& value = values.at(*id);
    if (in.op == Op::OpSpecConstant) {
      Words operands = literal_words(module.definition(in[0]), value);
      operands.insert(operands.begin(), {in[0], in[1]});
      append(result, in.op, operands);
    } else {
      if (value != "true" && value != "false") refuse_value(value);
      append(result, value == "true" ? Op::OpSpecConstantTrue : Op::OpSpecConstantFalse, in.operands);
    }
  }
  return result;
}

Words strip_non_semantic(const Words& spirv) {
  std::set<std::uint32_t> sets;
  std::set<std::uint32_t> removed_ids;
  std::vector<RawInstruction> instructions = split_instructions(spirv);
  for (const RawInstruction& in : instructions) {
    if (in.op == Op::OpExtInstImport && in.string_at(1).starts_with("NonSemantic.")) {
      sets.insert(in[0]);
      removed_ids.insert(in[0]);
    }
    if ((in.op == Op::OpExtInst || in.op == op_ext_inst_with_forward_refs) && sets.contains(in[2]))
      removed_ids.insert(in[1]);
  }
  std::erase_if(instructions, [&](const RawInstruction& in) {
    if (in.op == Op::OpExtInst || in.op == op_ext_inst_with_forward_refs) return removed_ids.contains(in[1]);
    if (in.op == Op::OpExtInstImport || in.op == Op::OpName) return removed_ids.contains(in[0]);
    if (in.op == Op::OpDecorateString || in.op == Op::OpDecorateId) return is_reflection(in[1]);
    return in.op == Op::OpMemberDecorateString && is_reflection(in[2]);
  });

  std::set<std::string> extensions = {"SPV_KHR_non_semantic_info", "SPV_KHR_relaxed_extended_instruction",
                                      "SPV_GOOGLE_user_type"};
  const auto decorates_with_string = [](const RawInstruction& in) {
    return in.op == Op::OpDecorateString || in.op == Op::OpMemberDecorateString;
  };
  if (std::ranges::none_of(instructions, decorates_with_string)) {
    extensions.insert({"SPV_GOOGLE_hlsl_functionality1", "SPV_GOOGLE_decorate_string"});
  }
  Words result = header_of(spirv);
  for (const RawInstruction& in : instructions) {
    if (in.op != Op::OpExtension || !extensions.contains(in.string_at(0))) append(result, in.op, in.operands);
  }
  return result;
}

}  // namespace hone::tools
