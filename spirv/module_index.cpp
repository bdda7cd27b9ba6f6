#include "spirv/module_index.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace hone::spirv {
namespace {

constexpr std::uint32_t nop[] = {1 << 16};

// A group's decorations times its targets is quadratic in the module's size.
constexpr std::size_t max_decorations_copied = 1'000'000;

}  // namespace

ModuleIndex::ModuleIndex(std::span<const std::uint32_t> spirv) : instructions_(Instructions(spirv).to_vector()) {
  bool is_global = true;
  for (const RawInstruction& in : instructions_) {
    is_global &= in.op() != Op::Function;
    if (const OpcodeInfo& info = opcode_info(in.op()); is_global && info.has_result)
      definitions_[in[info.has_type]] = in;
    switch (in.op()) {
      case Op::Name: names_[{in[0], whole}] = in.string_at(1); break;
      case Op::MemberName: names_[{in[0], in[1]}] = in.string_at(2); break;
      case Op::Decorate:
      case Op::DecorateId:
      case Op::DecorateString: add_decoration(in, false); break;
      case Op::MemberDecorate:
      case Op::MemberDecorateString: add_decoration(in, true); break;
      case Op::GroupDecorate:
        for (std::size_t i = 1; i < in.operands().size(); ++i) copy_decorations(in[0], in[i], whole);
        break;
      case Op::GroupMemberDecorate:
        for (std::size_t i = 1; i < in.operands().size(); i += 2) copy_decorations(in[0], in[i], in[i + 1]);
        break;
      default: break;
    }
  }
}

void ModuleIndex::add_decoration(const RawInstruction& in, bool is_of_member) {
  const std::size_t kind_at = is_of_member ? 2 : 1;
  const Decoration decoration{is_of_member ? in[1] : whole, in[kind_at],
                              in.operands().subspan(std::min(kind_at + 1, in.operands().size())),
                              in.op() == Op::DecorateId};
  decorations_[{in[0], decoration.member, decoration.kind}] = decoration;
}

void ModuleIndex::copy_decorations(std::uint32_t group, std::uint32_t id, std::uint32_t member) {
  for (auto entry = decorations_.lower_bound({group, whole, 0}); entry != decorations_.end(); ++entry) {
    if (std::get<0>(entry->first) != group) break;
    if (++decorations_copied_ > max_decorations_copied) {
      throw std::invalid_argument("decoration groups apply more than " + std::to_string(max_decorations_copied) +
                                  " decorations");
    }
    (decorations_[{id, member, entry->second.kind}] = entry->second).member = member;
  }
}

RawInstruction ModuleIndex::definition(std::uint32_t id) const {
  const auto found = definitions_.find(id);
  return found == definitions_.end() ? RawInstruction{nop} : found->second;
}

std::string_view ModuleIndex::name(std::uint32_t id, std::uint32_t member) const {
  const auto found = names_.find({id, member});
  return found == names_.end() ? "" : found->second;
}

std::optional<std::uint32_t> ModuleIndex::decoration(std::uint32_t id, spv::Decoration kind,
                                                     std::uint32_t member) const {
  const auto found = decorations_.find({id, member, static_cast<std::uint32_t>(kind)});
  if (found == decorations_.end()) return std::nullopt;
  return found->second.operands.empty() ? 0 : found->second.operands[0];
}

std::vector<ModuleIndex::Decoration> ModuleIndex::decorations(std::uint32_t id) const {
  std::vector<Decoration> found;
  const auto end = decorations_.upper_bound({id, whole, ~0U});
  for (auto entry = decorations_.lower_bound({id, 0, 0}); entry != end; ++entry) found.push_back(entry->second);
  return found;
}

std::optional<std::uint64_t> ModuleIndex::constant(std::uint32_t id) const {
  const RawInstruction in = definition(id);
  switch (in.op()) {
    case Op::Constant:
    case Op::SpecConstant: return std::uint64_t{in[3]} << 32 | in[2];
    case Op::ConstantTrue:
    case Op::SpecConstantTrue: return 1;
    case Op::ConstantNull:
    case Op::ConstantFalse:
    case Op::SpecConstantFalse: return 0;
    default: return std::nullopt;
  }
}

}  // namespace hone::spirv
