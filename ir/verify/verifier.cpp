#include "ir/verify/verifier.hpp"

#include <utility>

#include "ir/analysis/structure.hpp"
#include "ir/printer.hpp"
#include "ir/verify/structure.hpp"

namespace hone::ir {
namespace {

void require(bool holds, Instruction instruction, const char* fault) {
  if (!holds) throw InvalidModule(std::string(fault) + ": " + to_string(instruction));
}

// The pointer or image on which Vulkan wants NonUniform; null if the instruction accesses none.
Value resource_of(Instruction instruction) {
  const Op op = instruction.op();
  const bool accesses =
      Access::matches(op) || class_of(op) == spirv::OpcodeClass::atomic || class_of(op) == spirv::OpcodeClass::image;
  return accesses && instruction.first_literal() > 0 ? Use{instruction, 0}.value() : Value();
}

}  // namespace

Verifier::Verifier(Module& module) : module_(module) {
  for (Id id = 1; id < module.bound(); ++id) {
    const Instruction any(&module, id);
    has_relaxed_precision_ |=
        any.has_flag(flag::relaxed_precision) || any.has_member_decoration(Decoration::RelaxedPrecision);
  }
  const RuleChecker rules(module);
  for (const Function function : module.functions()) {
    function.for_each_instruction([&](Instruction instruction) {
      tolerated_ |= rules.broken_by(instruction);
      check_marks(instruction);
    });
  }
  tolerated_.reset(static_cast<std::size_t>(Rule::types_fit));
  tolerated_.set(static_cast<std::size_t>(Rule::image_stays_in_its_block));
}

// A pass that claims to preserve an analysis must have left it as a fresh one would be.
void Verifier::check_kept_analyses(Function function) {
  const FunctionAnalyses kept = module_.analyses(function);
  invalidate(function);
  const BlockOrder& fresh = block_order(function);
  if (!kept.order) return;
  require(std::ranges::equal(kept.order->blocks(), fresh.blocks()), function, "the block order was kept but is stale");
  for (const Block block : fresh.blocks())
    require(std::ranges::equal(kept.order->predecessors(block), fresh.predecessors(block)), block,
            "the predecessors were kept but are stale");
}

void Verifier::check_marks(Instruction instruction) {
  const Value resource = resource_of(instruction);
  const Memory now{instruction.op(), instruction.has_flag(flag::relaxed_precision),
                   resource && resource.has_flag(flag::non_uniform)};
  const Memory before = std::exchange(memories_[instruction], now);
  const bool is_new = before.op != now.op;
  require(!now.was_relaxed || (is_new ? has_relaxed_precision_ : before.was_relaxed), instruction,
          "RelaxedPrecision has spread");
  if (is_new || !before.had_non_uniform_resource) return;
  // A variable itself has no index that could differ, and only descriptors mind.
  const bool is_private = resource.type().is_pointer() && resource.type().storage_class() == StorageClass::Function;
  require(now.had_non_uniform_resource || resource.is_variable() || is_private, instruction, "NonUniform was lost");
}

void Verifier::check() {
  for (const Function function : module_.functions()) check_kept_analyses(function);
  verify_structure(module_);
  const RuleChecker rules(module_);
  for (const Function function : module_.functions()) {
    if (const auto fault = find_illegal_branch(function)) throw InvalidModule(*fault);
    function.for_each_instruction([&](Instruction instruction) {
      const Rules broken = rules.broken_by(instruction) & ~tolerated_;
      for (std::size_t rule = 0; broken.any() && rule < broken.size(); ++rule)
        require(!broken[rule], instruction, describe_breach(static_cast<Rule>(rule)));
      check_marks(instruction);
    });
  }
}

}  // namespace hone::ir
