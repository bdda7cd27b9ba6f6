#include "ir/verify/structure.hpp"

#include <utility>

#include "ir/analysis/structure.hpp"
#include "ir/printer.hpp"

namespace hone::ir {
namespace {

void require(bool holds, Instruction instruction, const char* fault) {
  if (!holds) [[unlikely]]
    throw InvalidModule(std::string(fault) + ": " + to_string(instruction));
}

class StructureChecker {
 public:
  explicit StructureChecker(Module& module) : seen_in_(module) {}

  void check(Function function) {
    function_ = function;
    for (const Block block : function.blocks())
      require(block.terminator() && is_terminator(block.terminator().op()), block, "a block has no terminator");
    order_ = &block_order(function);
    tree_ = &dominance(function);
    if (nesting(function).max_depth() > max_nesting)
      throw UnsupportedModule("control flow nests deeper than " + std::to_string(max_nesting));
    require(order_->predecessors(function.entry()).empty(), function.entry(), "the entry block is a branch target");
    function.for_each_operand([&](Value parameter) { seen_in_[parameter] = function.id(); });
    for (const Block block : function.blocks()) {
      require(order_->contains(block), block, "nothing leads to a block");
      check_edges(block);
      for (const Instruction instruction : block.instructions()) check_instruction(instruction, block);
    }
  }

 private:
  void check_edges(Block block) {
    const Nesting& nest = nesting(function_);
    std::size_t back_edges = 0;
    for (const Block predecessor : order_->predecessors(block)) back_edges += predecessor.index() >= block.index();
    require(back_edges == (block.is_loop_header() ? 1 : 0), block, "a loop, and only a loop, has one back edge");
    if (!block.merge_instruction()) return require(!block.terminator().is(Op::Switch), block, "a switch has no merge");
    require(nest.header_of_merge(block.merge()) == block, block, "a merge block belongs to another header");
    const Op exit = block.terminator().op();
    require(exit == Op::BranchConditional || exit == (block.is_loop_header() ? Op::Branch : Op::Switch), block,
            "a header's terminator does not suit its merge instruction");
    if (!block.is_loop_header()) return;
    require(nest.is_continue_target(block.continue_target()), block, "a continue target is outside its loop");
    const Block latch = order_->predecessors(block).back();
    require(latch.index() >= block.continue_target().index() && latch.index() < block.merge().index(), block,
            "a back edge is outside its loop's continue construct");
  }

  void check_instruction(Instruction instruction, Block block) {
    const Op op = instruction.op();
    if (op == Op::Phi) return check_phi(Phi(instruction), block);
    if (op == Op::SelectionMerge || op == Op::LoopMerge)
      return require(instruction.next() == block.terminator(), instruction, "a merge does not precede the terminator");
    require(!is_terminator(op) || !instruction.next(), instruction, "a terminator is inside a block");
    if (instruction.is_variable())
      require(block == function_.entry() && (!instruction.previous() || instruction.previous().is_variable()) &&
                  instruction.type().is_pointer() && instruction.type().storage_class() == StorageClass::Function,
              instruction, "a local variable is not at the start of its function");
    if (op == Op::FunctionCall)
      require(Call(instruction).callee().is(Op::Function) &&
                  Call(instruction).callee().parameter_count() == Call(instruction).argument_count(),
              instruction, "a call does not match its function");
    if (op == Op::Return || op == Op::ReturnValue)
      require((op == Op::Return) == function_.type().is(Op::TypeVoid), instruction,
              "a return does not match its function");
    std::uint32_t position = 0;
    instruction.for_each_operand([&](Value operand) {
      const bool is_target =
          op == Op::Branch || (op == Op::BranchConditional && position > 0) || (op == Op::Switch && position % 2);
      ++position;
      if (is_target || seen_in_.get(operand) == everywhere || (is_debug(op) && operand.is_erased())) return;
      require(is_usable(operand, block) && (operand.block() != block || seen_in_.get(operand) == block.id()),
              instruction, "an operand's definition does not dominate its use");
      // Some instructions of extensions take a type or a function.
      const bool is_value = operand.is(Op::Function) ? op == Op::FunctionCall && position == 1 : bool(operand.type());
      require(is_value || op == Op::ExtInst || opcode_info(op).since_minor == spirv::in_no_version, instruction,
              "an operand is not a value");
      if (is_value && (operand.is_constant() || (operand.is_variable() && !operand.block())))
        seen_in_[operand] = everywhere;
    });
    seen_in_[instruction] = block.id();
  }

  [[nodiscard]] bool is_usable(Value value, Block place) const {
    if (value.is(Op::FunctionParameter)) return seen_in_.get(value) == function_.id();
    if (value.is_erased() || value.is(Op::Label)) return false;
    const Block home = value.block();
    if (!home || home == place) return true;
    return home.function() == function_ && (!order_->is_reachable(place) || tree_->dominates(home, place));
  }

  void check_phi(Phi phi, Block block) {
    require(!phi.previous() || phi.previous().is(Op::Phi), phi, "a phi is not at the start of its block");
    const std::span<const Block> predecessors = order_->predecessors(block);
    require(!predecessors.empty() && phi.operand_count() == 2 * predecessors.size(), phi,
            "a phi does not have one entry for each predecessor");
    for (const Block predecessor : predecessors) seen_in_[predecessor] = phi.id();
    for (const auto [value, from] : phi.entries()) {
      require(std::exchange(seen_in_[from], 0) == phi.id(), phi, "a phi names a block that is not a predecessor");
      require(is_usable(value, from), phi, "a phi's value does not dominate its predecessor");
      require(value.type() == phi.type(), phi, "a phi's value has another type");
    }
    seen_in_[phi] = block.id();
  }

  // For a value, the block or function in which it has been defined; for a block, the phi that expects it.
  IdMap<Id> seen_in_;
  static constexpr Id everywhere = ~0U;  // a global that has been checked
  Function function_;
  const BlockOrder* order_ = nullptr;
  const Dominance* tree_ = nullptr;
};

}  // namespace

void verify_structure(Module& module) {
  for (const EntryPoint& entry : module.entry_points)
    require(module[entry.function].is(Op::Function), module[entry.function], "an entry point is not a function");
  for (const Id id : module.globals) {
    const Instruction global(&module, id);
    require(!global.is_variable() || global.type().is_pointer(), global, "a variable is not a pointer");
    global.for_each_operand([&](Instruction operand) {
      require(!operand.is_in_function() && (is_extended(global.op()) || !operand.is_erased()), global,
              "a global uses something that is not global");
    });
  }
  StructureChecker checker(module);
  for (const Function function : module.functions()) checker.check(function);
}

std::optional<std::string> find_illegal_branch(Function function) {
  const Nesting& nest = nesting(function);
  for (const Block block : function.blocks()) {
    const bool is_header = static_cast<bool>(block.merge_instruction());
    const Block construct = is_header ? block : nest.construct(block);
    const Block loop = nest.repeating_loop(block);
    const Block breakable = block.is_loop_header() || block.terminator().is(Op::Switch) ? block : nest.breakable(block);
    // Only the block with the back edge may break out of a continue construct.
    const bool may_break = !loop || loop.continue_target() == loop || block.index() < loop.continue_target().index() ||
                           block == block_order(function).predecessors(loop).back();
    bool allowed = true;
    block.for_each_successor([&](Block target) {
      if (target == loop) return;
      if (const Block left = nest.header_of_merge(target))
        allowed &= left == loop ? may_break : left == construct || left == breakable;
      else if (nest.continues_outer_loop(target))
        allowed &= nest.loop(target) == loop;
      else
        allowed &= nest.construct(target) == construct;
    });
    if (!allowed) return "a branch leaves or enters a construct illegally: " + to_string(block.terminator());
  }
  return {};
}

}  // namespace hone::ir
