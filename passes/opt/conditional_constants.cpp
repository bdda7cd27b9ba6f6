// Finds loop phis that never leave their constant start, as a flag that only code guarded by the flag sets. That is
// what conditional constant propagation (Wegman and Zadeck) adds to opt_simplify and opt_dead_control_flow.
//
//   bool failed = false;
//   for (...) { if (failed) { report(); failed = check(); } }    =>    for (...) { if (false) { ... } }
//
// Every such phi is assumed constant. One sweep follows the consequences along the edges that can then be taken, and
// gives up the assumptions that a back edge contradicts. When none is given up, the rest are proven.

#include "ir/fold/fold.hpp"
#include "ir/pass.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

using namespace ir;

constexpr int max_sweeps = 8;

class Propagator {
 public:
  explicit Propagator(Module& module) : module_(module), constants_(module) {}

  bool run(Function function) {
    order_ = &block_order(function);
    bool progress = false;
    for (const Block header : nesting(function).loops())
      if (!nesting(function).loop(header) && order_->is_reachable(header)) progress |= propagate(header);
    return progress;
  }

 private:
  Value constant(Value value) {
    if (value.is_constant()) return value;
    const bool is_inside = value.block() && value.block().index() >= first_;
    return module_[is_inside ? constants_.get(value) : 0];
  }

  // The value on the edges into the loop, if that is one constant and the phi is not plainly a counter or a sum.
  static Value assumed_start(Phi phi) {
    Value start;
    for (const auto [value, from] : phi.entries()) {
      if (from.index() >= phi.block().index()) {
        if (value.is(Op::IAdd) || value.is(Op::ISub) || value.is(Op::FAdd)) return {};
      } else if (!value.is_constant() || (start && start != value)) {
        return {};
      } else {
        start = value;
      }
    }
    return start;
  }

  bool propagate(Block outermost) {
    const std::span<const Block> blocks = order_->construct(outermost);
    first_ = outermost.index();
    std::vector<Phi> assumed;
    for (const Block block : blocks) {
      if (!block.is_loop_header()) continue;
      block.for_each_phi([&](Phi phi) {
        constants_[phi] = assumed_start(phi).id();
        if (constants_[phi]) assumed.push_back(phi);
      });
    }
    for (int round = 0; round < max_sweeps && !assumed.empty(); ++round) {
      sweep(blocks);
      const auto given_up =
          std::partition(assumed.begin(), assumed.end(), [&](Phi phi) { return meet(phi) == constant(phi); });
      if (given_up == assumed.end()) {
        for (const Value phi : assumed) phi.replace_with(constant(phi));
        return true;
      }
      for (const Value phi : std::span(given_up, assumed.end())) constants_[phi] = 0;
      assumed.erase(given_up, assumed.end());
    }
    return false;
  }

  [[nodiscard]] bool can_take(Block from, Block to) const {
    if (from.index() < first_) return true;
    const Exit exit = exits_[from.index() - first_];
    return exit.runs && (!exit.only || exit.only == to);
  }

  // The one constant that arrives on every edge that can be taken; null if there is none.
  Value meet(Phi phi) {
    Value only;
    for (const auto [incoming, from] : phi.entries()) {
      if (!can_take(from, phi.block())) continue;
      const Value value = constant(incoming);
      if (!value || (only && only != value)) return {};
      only = value;
    }
    return only;
  }

  Value evaluate(Instruction instruction) {
    if (const auto phi = instruction.as<Phi>()) return meet(phi);
    if (!is_pure(instruction.op()) || instruction.is_pinned()) return {};
    if (const auto select = instruction.as<Select>()) {
      if (const auto outcome = constant(select.condition()).splat_bits()) return constant(select.chosen(*outcome));
      if (const Value arm = constant(select.if_true()); arm == constant(select.if_false())) return arm;
    }
    if (const Value side = deciding_operand(instruction, [&](Value operand) { return constant(operand); })) return side;
    bool all_constant = true;
    instruction.for_each_operand([&](Value operand) { all_constant = all_constant && constant(operand); });
    if (!all_constant) return {};
    Operands operands = instruction.operands();
    instruction.for_each_use([&](Use use) { operands.set(use.position, constant(use.value())); });
    const Value result = fold_operands(instruction.op(), instruction.type(), operands, instruction.flags());
    return result.is_constant() ? result : Value();
  }

  void sweep(std::span<const Block> blocks) {
    exits_.assign(blocks.size(), {});
    for (const Block block : blocks) {
      if (std::ranges::none_of(order_->predecessors(block), [&](Block from) { return can_take(from, block); }))
        continue;
      const bool is_loop_header = block.is_loop_header();
      for (const Instruction instruction : block.instructions())
        if (!is_loop_header || !instruction.is(Op::Phi)) constants_[instruction] = evaluate(instruction).id();
      const auto choice = block.terminator().as<Choice>();
      exits_[block.index() - first_] = {true, choice ? choice.target_for(constant(choice.selector())) : Block()};
    }
  }

  struct Exit {
    bool runs = false;
    Block only;  // null if any successor can follow
  };

  Module& module_;
  IdMap<Id> constants_;
  const BlockOrder* order_ = nullptr;
  std::uint32_t first_ = 0;
  std::vector<Exit> exits_;
};

}  // namespace

bool opt_conditional_constants(Module& module) {
  if (std::ranges::all_of(module.functions(), [](Function function) { return nesting(function).loops().empty(); }))
    return false;
  Propagator propagator(module);
  return for_each_function(module, Preserves::control_flow,
                           [&](Function function) { return propagator.run(function); });
}

}  // namespace hone::passes
