#include "api/reflection/resource_uses.hpp"

#include <map>

#include "frontend/reader/operand_decoder.hpp"
#include "ir/debug_info.hpp"

namespace hone::api {
namespace {

using spirv::Op;
using spirv::RawInstruction;
using Id = ResourceUses::Id;

// Finds the operands that may be a variable or a function. Of an instruction outside the grammar, that is all.
class OperandFinder {
 public:
  explicit OperandFinder(std::span<const std::uint32_t> spirv) : ids_(scratch_, ~0U, spirv.size()), decoder_(ids_) {
    scratch_.expect_input(spirv.size());
  }

  template <class Visit>
  void for_each_id(const RawInstruction& in, Visit visit) {
    if (in.op() == Op::ExtInstImport && ir::is_debug_info_set(std::string(in.string_at(1)))) debug_sets_.insert(in[0]);
    if (in.op() == Op::Switch || (is_extended(in.op()) && debug_sets_.contains(in[2]))) return;
    const spirv::OpcodeInfo& info = opcode_info(in.op());
    const auto words =
        in.operands().subspan(std::min<std::size_t>(info.has_type + info.has_result, in.operands().size()));
    const bool is_decoded = decode(in.op(), words);
    for (std::size_t i = 0; i < words.size(); ++i)
      if (!is_decoded || !decoder_.operands.is_literal(i)) visit(words[i]);
  }

 private:
  bool decode(Op op, std::span<const std::uint32_t> words) try {
    decoder_.decode(op, words);
    return true;
  } catch (const std::runtime_error&) {
    return false;
  }

  ir::Module scratch_;
  frontend::IdTable ids_;
  frontend::OperandDecoder decoder_;
  std::set<Id> debug_sets_;
};

bool compares_depth(Op op) {
  using enum Op;
  constexpr std::array comparisons{ImageSampleDrefImplicitLod,
                                   ImageSampleDrefExplicitLod,
                                   ImageSampleProjDrefImplicitLod,
                                   ImageSampleProjDrefExplicitLod,
                                   ImageDrefGather,
                                   ImageSparseSampleDrefImplicitLod,
                                   ImageSparseSampleDrefExplicitLod,
                                   ImageSparseDrefGather};
  return std::ranges::count(comparisons, op) != 0;
}

}  // namespace

ResourceUses::ResourceUses(std::span<const std::uint32_t> spirv, const spirv::ModuleIndex& module) {
  for (const RawInstruction& in : module.instructions())
    if (in.op() == Op::Function) named_by_[in[1]];
  OperandFinder operands(spirv);
  std::set<Id>* named = nullptr;
  for (const RawInstruction& in : module.instructions()) {
    if (in.op() == Op::Function) named = &named_by_[in[1]];
    if (in.op() == Op::FunctionEnd) named = nullptr;
    if (!named && in.op() != Op::ExtInstImport) continue;
    operands.for_each_id(in, [&](Id id) {
      const Op kind = module.definition(id).op();
      if (named && (kind == Op::Variable || kind == Op::UntypedVariableKHR || named_by_.contains(id)))
        named->insert(id);
    });
  }
  find_compared_images(module);
}

// Follows each compared image back to the variables that it may come from.
void ResourceUses::find_compared_images(const spirv::ModuleIndex& module) {
  std::multimap<Id, Id> sources;
  std::map<Id, std::vector<Id>> parameters;
  std::vector<Id> pending;
  Id function = 0;
  for (const RawInstruction& in : module.instructions()) {
    if (in.op() == Op::Function) function = in[1];
    if (in.op() == Op::FunctionParameter) parameters[function].push_back(in[1]);
    if (compares_depth(in.op())) pending.push_back(in[2]);
  }
  if (pending.empty()) return;
  for (const RawInstruction& in : module.instructions()) {
    switch (in.op()) {
      case Op::Load:
      case Op::AccessChain:
      case Op::InBoundsAccessChain:
      case Op::CopyObject:
      case Op::SampledImage:
      case Op::Image: sources.emplace(in[1], in[2]); break;
      case Op::FunctionCall: {
        const std::vector<Id>& callee = parameters[in[2]];
        for (std::size_t i = 0; i < callee.size() && 3 + i < in.operands().size(); ++i)
          sources.emplace(callee[i], in[3 + i]);
        break;
      }
      default: break;
    }
  }
  while (!pending.empty()) {
    const Id value = pending.back();
    pending.pop_back();
    if (!compared_.insert(value).second) continue;
    for (auto [source, end] = sources.equal_range(value); source != end; ++source) pending.push_back(source->second);
  }
}

std::set<Id> ResourceUses::reached_from(Id function, std::size_t& steps) const {
  std::set<Id> reached{function};
  std::vector<Id> pending{function};
  while (!pending.empty()) {
    const auto named = named_by_.find(pending.back());
    pending.pop_back();
    if (named == named_by_.end()) continue;
    steps += named->second.size();
    for (const Id id : named->second)
      if (reached.insert(id).second) pending.push_back(id);
  }
  std::erase_if(reached, [&](Id id) { return named_by_.contains(id); });
  return reached;
}

}  // namespace hone::api
