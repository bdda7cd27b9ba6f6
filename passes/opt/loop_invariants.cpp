// Moves what every iteration computes alike to before the outermost loop in which it is invariant. The result then
// holds its registers throughout the loop, so cheap work stays unless there are registers to spare.
//
//   for (...) sum += v[i] * (a / b);    =>    t = a / b;
//                                             for (...) sum += v[i] * t;
#include "ir/analysis/cost.hpp"
#include "ir/fold/fold.hpp"
#include "ir/memory.hpp"
#include "ir/pass.hpp"
#include "passes/opt/readable_uniforms.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

using namespace ir;

// The work in each iteration that is worth a register, where those are short.
constexpr std::uint32_t cost_of_a_register = 6;
constexpr std::uint32_t max_cost = 1 << 16;

struct Invariant {
  Instruction instruction;
  Block target;
  Block loop;               // the outermost that it leaves
  std::uint32_t cost = 0;   // with the invariants that it needs
  std::uint32_t freed = 0;  // registers whose values the loop then no longer needs
  bool is_hoisted = false;
};

class Hoister {
 public:
  explicit Hoister(Function function)
      : function_(function),
        order_(block_order(function)),
        tree_(dominance(function)),
        nest_(nesting(function)),
        numbers_(function.module()) {}

  bool run() {
    for (const Block block : order_.blocks())
      if (order_.is_reachable(block)) find_invariants(block);
    if (found_.empty()) return false;
    choose();
    std::erase_if(found_, [](const Invariant& invariant) { return !invariant.is_hoisted; });
    for (const Invariant& invariant : found_) move_to(invariant.instruction, Cursor::before_exit(invariant.target));
    return !found_.empty();
  }

 private:
  // Null for any other value.
  Invariant* invariant_of(Value value) { return numbers_.get(value) ? &found_[numbers_.get(value) - 1] : nullptr; }

  // Where a value will be if all that can be hoisted is.
  Block place_of(Value value) {
    const Invariant* const invariant = invariant_of(value);
    return invariant ? invariant->target : value.block();
  }

  // Hoisting out of an arm would add work to the iterations that skip it.
  [[nodiscard]] bool runs_each_iteration(Block inside, Block loop) const {
    return inside == loop || nest_.construct(inside) == loop;
  }

  // The header, or the block after it if the first test is known to lead there.
  [[nodiscard]] bool runs_at_least_once(Block inside, Block header) const {
    if (inside == header) return true;
    const auto test = header.terminator().as<ConditionalBranch>();
    if (!test || !test.goes_to(inside) || !is_comparison(test.condition().op())) return false;
    for (const Instruction instruction : header.instructions())
      if (!is_known(instruction.op())) return false;
    Values first_values;
    test.condition().for_each_operand([&](Value operand) {
      const bool is_carried = operand.is(Op::Phi) && operand.block() == header;
      first_values.push_back(is_carried ? Phi(operand).incoming(tree_.parent(header)) : operand);
    });
    if (std::ranges::count(first_values, Value())) return false;
    const Value outcome = fold(test.condition().op(), test.condition().type(), first_values, test.condition().flags());
    return outcome && test.target(outcome.bits() != 0) == inside;
  }

  // What runs whenever its loop is entered needs only to be repeatable.
  [[nodiscard]] bool can_run_just_before(Instruction instruction, Block header) const {
    if (!tree_.parent(header).terminator().is(Op::Branch) || !runs_at_least_once(instruction.block(), header))
      return false;
    if (!instruction.type().is_plain_data() && !is_access_chain(instruction)) return false;
    if (instruction.is(Op::Load)) return is_constant_load(Load(instruction));
    return !is_convergent(instruction.op()) && !instruction.is_pinned();
  }

  void find_invariants(Block home) {
    const Block innermost = nest_.repeating_loop(home);
    const bool is_repeated = innermost && runs_each_iteration(home, innermost);
    bool may_have_ended = false;  // a call, say, can end the invocation
    for (const Instruction instruction : home.instructions()) {
      may_have_ended |= !is_known(instruction.op());
      if (is_repeated && (is_pure(instruction.op()) || instruction.is(Op::Load)))
        consider(instruction, innermost, may_have_ended);
      if (const auto load = instruction.as<Load>()) uniforms_.note(load, place_of(load));
    }
  }

  void consider(Instruction instruction, Block innermost, bool may_have_ended) {
    // Operands dominate the instruction, so they are inside a loop exactly if they do not come before its header.
    std::uint32_t latest = 0;
    instruction.for_each_operand([&](Value operand) { latest = std::max(latest, place_of(operand).index()); });
    if (latest >= innermost.index()) return;
    Block place = instruction.block();
    Block left;
    const bool is_speculatable = can_speculate(instruction);
    for (Block loop = innermost; loop && latest < loop.index() && runs_each_iteration(place, loop);
         loop = nest_.loop(loop)) {
      const Block before = tree_.parent(loop);
      if (nest_.repeating_loop(before) != nest_.loop(loop)) break;
      if (!is_speculatable && !uniforms_.can_read(instruction, before, tree_) &&
          (may_have_ended || !can_run_just_before(instruction, loop)))
        break;
      place = before;
      left = loop;
    }
    if (!left) return;
    found_.push_back({instruction, place, left});
    numbers_[instruction] = static_cast<std::uint32_t>(found_.size());
  }

  void price(const Uniformity& uniformity) {
    IdMap<std::uint32_t> uses(function_.module());
    count_uses(function_, uses);
    for (Invariant& invariant : found_) {
      invariant.cost = machine_cost(invariant.instruction);
      invariant.instruction.for_each_operand([&](Value operand) {
        const Invariant* const inner = invariant_of(operand);
        if (inner) invariant.cost = std::min(invariant.cost + inner->cost / std::max(uses.get(operand), 1U), max_cost);
        if (uses.get(operand) == 1 && operand.block())
          invariant.freed += inner ? inner->freed : registers_held(operand, uniformity);
      });
    }
  }

  // Users first: an invariant that one of them needs goes in any case, and the others have to pay for themselves.
  void choose() {
    const Uniformity uniformity(function_);
    std::optional<RegisterPressure> pressure;
    price(uniformity);
    for (std::size_t i = found_.size(); i-- > 0;) {
      Invariant& invariant = found_[i];
      const Instruction instruction = invariant.instruction;
      if (!invariant.is_hoisted) {
        const Block loop = invariant.loop;
        const std::uint32_t held = registers_held(instruction, uniformity);
        const std::uint32_t added = held - std::min(held, invariant.freed);
        const bool is_cheap = invariant.cost < cost_of_a_register * added;
        if (is_cheap && !pressure) pressure.emplace(function_, uniformity);
        if (is_cheap && pressure->in_loop(loop) + added > RegisterPressure::plentiful) continue;
        if (pressure) pressure->add(loop, added);
      }
      invariant.is_hoisted = true;
      instruction.for_each_operand([&](Value operand) {
        if (Invariant* const inner = invariant_of(operand)) inner->is_hoisted = true;
      });
    }
  }

  Function function_;
  const BlockOrder& order_;
  const Dominance& tree_;
  const Nesting& nest_;
  std::vector<Invariant> found_;
  IdMap<std::uint32_t> numbers_;  // in found_, from 1
  ReadableUniforms uniforms_;
};

}  // namespace

bool opt_loop_invariants(Module& module) {
  return for_each_function(module, Preserves::control_flow, [](Function function) {
    return !nesting(function).loops().empty() && Hoister(function).run();
  });
}

}  // namespace hone::passes
