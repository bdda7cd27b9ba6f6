#include "tools/common/module_index.hpp"

#include <stdexcept>

namespace hone::tools {
namespace {

using spv::Op;

// A group's decorations times its targets is quadratic in the module's size.
constexpr std::size_t max_decorations_copied = 1'000'000;

}  // namespace

ModuleIndex::ModuleIndex(std::span<const std::uint32_t> spirv) : instructions_(split_instructions(spirv)) {
  for (const RawInstruction& in : instructions_) {
    const bool is_type =
        (in.op >= Op::OpTypeVoid && in.op <= Op::OpTypePointer) || in.op == Op::OpTypeAccelerationStructureKHR;
    if (is_type) definitions_[in[0]] = in;
    if (in.op >= Op::OpConstantTrue && in.op <= Op::OpSpecConstantOp) definitions_[in[1]] = in;
    switch (in.op) {
      case Op::OpName: names_[{in[0], whole}] = in.string_at(1); break;
      case Op::OpMemberName: names_[{in[0], in[1]}] = in.string_at(2); break;
      case Op::OpDecorate: decorations_[{in[0], whole, in[1]}] = in[2]; break;
      case Op::OpMemberDecorate: decorations_[{in[0], in[1], in[2]}] = in[3]; break;
      case Op::OpGroupDecorate:
        for (std::size_t i = 1; i < in.operands.size(); ++i) copy_decorations(in[0], in[i], whole);
        break;
      case Op::OpGroupMemberDecorate:
        for (std::size_t i = 1; i < in.operands.size(); i += 2) copy_decorations(in[0], in[i], in[i + 1]);
        break;
      default: break;
    }
  }
}

void ModuleIndex::copy_decorations(std::uint32_t group, std::uint32_t id, std::uint32_t member) {
  for (auto entry = decorations_.lower_bound({group, whole, 0}); entry != decorations_.end(); ++entry) {
    if (std::get<0>(entry->first) != group) break;
    if (++decorations_copied_ > max_decorations_copied) {
      throw std::invalid_argument("decoration groups apply more than " + std::to_string(max_decorations_copied) +
                                  " decorations");
    }
    decorations_[{id, member, std::get<2>(entry->first)}] = entry->second;
  }
}

RawInstruction ModuleIndex::definition(std::uint32_t id) const {
  const auto found = definitions_.find(id);
  return found == definitions_.end() ? RawInstruction() : found->second;
}

std::string ModuleIndex::name(std::uint32_t id, std::uint32_t member) const {
  const auto found = names_.find({id, member});
  return found == names_.end() ? "" : found->second;
}

std::optional<std::uint32_t> ModuleIndex::decoration(std::uint32_t id, spv::Decoration kind,
                                                     std::uint32_t member) const {
  const auto found = decorations_.find({id, member, static_cast<std::uint32_t>(kind)});
  return found == decorations_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::uint64_t> ModuleIndex::constant(std::uint32_t id) const {
  const RawInstruction in = definition(id);
  switch (in.op) {
    case Op::OpConstant:
    case Op::OpSpecConstant: return std::uint64_t{in[3]} << 32 | in[2];
    case Op::OpConstantTrue:
    case Op::OpSpecConstantTrue: return 1;
    case Op::OpConstantNull:
    case Op::OpConstantFalse:
    case Op::OpSpecConstantFalse: return 0;
    default: return std::nullopt;
  }
}

}  // namespace hone::tools
