#include "ir/verify/rules.hpp"

#include "ir/analysis/structure.hpp"
#include "ir/images.hpp"
#include "ir/memory.hpp"
#include "ir/verify/types.hpp"

namespace hone::ir {
namespace {

bool computes_with_storage_only_type(Instruction instruction) {
  const Op op = instruction.op();
  // Such a type may be converted, as well as loaded and stored.
  if (!has_trait(op, trait::componentwise) || op == Op::UConvert || op == Op::SConvert || op == Op::FConvert)
    return false;
  return instruction.type().width() && !instruction.type().is_plain_data();
}

bool is_too_new(Instruction instruction) {
  const Module& module = instruction.module();
  if (const auto select = instruction.as<Select>(); select && !module.version_at_least(4)) {
    const Type type = select.type();
    return type.is_aggregate() || type.is(Op::TypeMatrix) || (type.is_vector() && select.condition().type().is_bool());
  }
  // One that has a capability may have come with an extension.
  const OpcodeInfo& info = opcode_info(instruction.op());
  return info.capabilities.count == 0 && info.since_minor != spirv::in_no_version &&
         !module.version_at_least(info.since_minor);
}

bool hides_physical_chain(Use use) {
  const Value value = use.value();
  if (!has_trait(value.op(), trait::indexes) || value.type().storage_class() != StorageClass::PhysicalStorageBuffer)
    return false;
  const Instruction user = use.user;
  if (const auto store = user.as<Store>()) return use.position == store.use_of_value().position;
  return user.is(Op::Phi) || user.is(Op::Select) || user.is(Op::FunctionCall) || user.is(Op::ReturnValue) ||
         user.is(Op::CompositeConstruct) || user.is(Op::CompositeInsert);
}

bool is_unmerged_selection(Instruction instruction) {
  const auto branch = instruction.as<ConditionalBranch>();
  if (!branch || branch.block().merge_instruction() || branch.if_true() == branch.if_false()) return false;
  const Block block = branch.block();
  const Nesting& nest = nesting(block.function());
  const auto is_named = [&](Block target) {
    // By a header: as its merge or continue target, as a case to fall into, or by being the header again.
    return nest.header_of_merge(target) || nest.is_continue_target(target) || target.index() <= block.index() ||
           block_order(block.function()).predecessors(target).front().merge_instruction();
  };
  return !is_named(branch.if_true()) && !is_named(branch.if_false());
}

bool ends_in_continue_construct(Instruction instruction) {
  const Block block = instruction.block();
  return is_terminator(instruction.op()) && may_write(instruction.op()) &&
         nesting(block.function()).in_outer_continue(block);
}

}  // namespace

const char* describe_breach(Rule rule) {
  switch (rule) {
    case Rule::types_fit: return "an operand has the wrong type";
    case Rule::only_plain_data_is_chosen: return "a phi or select has a type that is not plain data";
    case Rule::only_plain_data_is_constant: return "a constant or undefined value has a type that is not plain data";
    case Rule::storage_only_types_are_not_computed: return "it computes with a type that the module may only store";
    case Rule::version_has_the_form: return "it is newer than the module's version of SPIR-V";
    case Rule::capability_is_declared: return "it needs a capability that the module lacks";
    case Rule::physical_chain_stays_in_sight: return "a physical pointer's access chain is used as a value";
    case Rule::rounded_conversion_is_only_stored: return "a conversion with FPRoundingMode has a use besides its store";
    case Rule::fast_math_is_on_floats: return "FPFastMathMode is on an instruction without floats";
    case Rule::selection_has_a_merge: return "a selection has no merge";
    case Rule::continue_construct_goes_on: return "a continue construct returns or ends the invocation";
    default: return "an image or sampler is used outside the block that loads it";
  }
}

RuleChecker::RuleChecker(Module& module) : capabilities_(module.capabilities) {
  for (std::size_t i = 0; i < capabilities_.size(); ++i) {
    const Enumerant* const entry = spirv::find_enumerant(spirv::capability_enum, static_cast<Word>(capabilities_[i]));
    for (const Word implied : capability_list(entry ? entry->implied : TableRange{}))
      if (!has(static_cast<Capability>(implied))) capabilities_.push_back(static_cast<Capability>(implied));
  }
}

bool RuleChecker::has(Capability capability) const { return std::ranges::count(capabilities_, capability) != 0; }

bool RuleChecker::has_capabilities_for(Instruction instruction) const {
  const Type type = instruction.type();
  if (type.width() == 64 && !has(type.scalar().is_int() ? Capability::Int64 : Capability::Float64)) return false;
  const std::span<const Word> enabling = capability_list(opcode_info(instruction.op()).capabilities);
  return enabling.empty() || std::ranges::any_of(enabling, [&](Word one) { return has(static_cast<Capability>(one)); });
}

Rules RuleChecker::broken_by(Instruction instruction) const {
  Rules broken;
  const auto breaks = [&](Rule rule, bool does) {
    if (does) broken.set(static_cast<std::size_t>(rule));
  };
  if (is_debug(instruction.op())) return broken;
  const Type type = instruction.type();
  breaks(Rule::types_fit, !has_fitting_types(instruction));
  breaks(Rule::only_plain_data_is_chosen,
         (instruction.is(Op::Phi) || instruction.is(Op::Select)) && !type.is_plain_data());
  breaks(Rule::storage_only_types_are_not_computed, computes_with_storage_only_type(instruction));
  breaks(Rule::version_has_the_form, is_too_new(instruction));
  breaks(Rule::capability_is_declared, !has_capabilities_for(instruction));
  breaks(Rule::fast_math_is_on_floats, instruction.has_flag(flag::fast_math) && !touches_floats(instruction));
  breaks(Rule::selection_has_a_merge, is_unmerged_selection(instruction));
  breaks(Rule::continue_construct_goes_on, ends_in_continue_construct(instruction));
  instruction.for_each_use([&](Use use) {
    const Value value = use.value();
    breaks(Rule::only_plain_data_is_constant,
           (value.is_constant() || value.is_undefined()) && !value.type().is_plain_data());
    breaks(Rule::physical_chain_stays_in_sight, hides_physical_chain(use));
    breaks(Rule::rounded_conversion_is_only_stored, is_only_for_its_store(value) && !instruction.is(Op::Store));
    breaks(Rule::image_stays_in_its_block, has_strayed_image(use));
  });
  return broken;
}

}  // namespace hone::ir
