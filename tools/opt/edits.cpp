#include "tools/opt/edits.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

#include "frontend/assembly.hpp"
#include "spirv/module_index.hpp"

namespace hone::tools {
namespace {

using spirv::ModuleIndex;
using spirv::Op;
using spirv::RawInstruction;
using spirv::Words;
using spv::Decoration;

Words header_of(const Words& spirv) { return {spirv.begin(), spirv.begin() + spirv::header_words}; }

void append(Words& spirv, Op op, std::span<const std::uint32_t> operands) {
  spirv.push_back((operands.size() + 1) << spv::WordCountShift | static_cast<std::uint32_t>(op));
  spirv.insert(spirv.end(), operands.begin(), operands.end());
}

void append(Words& spirv, const RawInstruction& in) { spirv.insert(spirv.end(), in.words.begin(), in.words.end()); }

[[noreturn]] void refuse_value(const std::string& value) {
  throw std::invalid_argument("'" + value + "' does not suit the type of its specialization constant");
}

// The assembler reads the number, so that its forms and ranges are those of spirv-opt.
Words literal_words(const RawInstruction& type, const std::string& value) {
  const std::string declaration = type.op() == Op::TypeInt
                                      ? "OpTypeInt " + std::to_string(type[1]) + " " + std::to_string(type[2])
                                      : "OpTypeFloat " + std::to_string(type[1]);
  base::Diagnostics ignored;
  const auto module = frontend::assemble("%1 = " + declaration + "\n%2 = OpConstant %1 " + value, "", ignored);
  const bool has_other_encoding = type.op() == Op::TypeFloat && type.operands().size() > 2;
  if (!module || has_other_encoding) refuse_value(value);
  const std::span<const std::uint32_t> words = spirv::Instructions(*module).to_vector()[1].operands().subspan(2);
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
    const bool is_settable = in.op() >= Op::SpecConstantTrue && in.op() <= Op::SpecConstant;
    const auto id = is_settable ? module.decoration(in[1], Decoration::SpecId) : std::nullopt;
    if (!id || !values.contains(*id)) {
      append(result, in);
      continue;
    }
    const std::string& value = values.at(*id);
    if (in.op() == Op::SpecConstant) {
      Words operands = literal_words(module.definition(in[0]), value);
      operands.insert(operands.begin(), {in[0], in[1]});
      append(result, in.op(), operands);
    } else {
      if (value != "true" && value != "false") refuse_value(value);
      append(result, value == "true" ? Op::SpecConstantTrue : Op::SpecConstantFalse, in.operands());
    }
  }
  return result;
}

Words strip_non_semantic(const Words& spirv) {
  std::set<std::uint32_t> sets;
  std::set<std::uint32_t> removed_ids;
  std::vector<RawInstruction> instructions = spirv::Instructions(spirv).to_vector();
  for (const RawInstruction& in : instructions) {
    if (in.op() == Op::ExtInstImport && in.string_at(1).starts_with("NonSemantic.")) {
      sets.insert(in[0]);
      removed_ids.insert(in[0]);
    }
    if (spirv::is_extended(in.op()) && sets.contains(in[2])) removed_ids.insert(in[1]);
  }
  std::erase_if(instructions, [&](const RawInstruction& in) {
    if (spirv::is_extended(in.op())) return removed_ids.contains(in[1]);
    if (in.op() == Op::ExtInstImport || in.op() == Op::Name) return removed_ids.contains(in[0]);
    if (in.op() == Op::DecorateString || in.op() == Op::DecorateId) return is_reflection(in[1]);
    return in.op() == Op::MemberDecorateString && is_reflection(in[2]);
  });

  std::set<std::string_view> extensions = {"SPV_KHR_non_semantic_info", "SPV_KHR_relaxed_extended_instruction",
                                           "SPV_GOOGLE_user_type"};
  const auto decorates_with_string = [](const RawInstruction& in) {
    return in.op() == Op::DecorateString || in.op() == Op::MemberDecorateString;
  };
  if (std::ranges::none_of(instructions, decorates_with_string)) {
    extensions.insert({"SPV_GOOGLE_hlsl_functionality1", "SPV_GOOGLE_decorate_string"});
  }
  Words result = header_of(spirv);
  for (const RawInstruction& in : instructions) {
    if (in.op() != Op::Extension || !extensions.contains(in.string_at(0))) append(result, in);
  }
  return result;
}

}  // namespace hone::tools
