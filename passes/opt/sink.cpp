// Moves costly work into the one arm that needs it.
//
//   e = pow(fetch(p), q);                 if (c) use(pow(fetch(p), q));
//   if (c) use(e);                  =>
#include <utility>

#include "ir/analysis/cost.hpp"
#include "ir/memory.hpp"
#include "ir/pass.hpp"
#include "passes/opt/sinkable_work.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

using namespace ir;

// How far up the dominator tree two uses may meet, which keeps the pass linear.
constexpr int max_steps = 32;

bool can_sink(Instruction instruction) {
  if (instruction.is_pinned()) return false;
  if (const auto load = instruction.as<Load>()) return is_constant_load(load);
  const Op op = instruction.op();
  return is_pure(op) && !is_convergent(op) && !instruction.type().is(Op::TypeCooperativeMatrixKHR) &&
         !instruction.type().is(Op::TypeCooperativeMatrixNV);
}

class Sinker {
 public:
  explicit Sinker(Function function)
      : order_(block_order(function)),
        tree_(dominance(function)),
        nest_(nesting(function)),
        work_(function),
        places_(function.module()) {}

  // Backwards, so that an instruction's users have all found their places.
  bool run() {
    for (const Block header : nest_.loops()) header.for_each_phi([&](Phi phi) { note_uses(phi); });
    bool progress = false;
    for (std::size_t i = order_.size(); i-- > 0;) {
      const Block block = order_.blocks()[i];
      for (Instruction previous = block.terminator(); previous;) {
        const Instruction instruction = std::exchange(previous, previous.previous());
        if (is_debug(instruction.op())) {
          debug_uses_.push_back(instruction);
          continue;
        }
        if (const Block arm = arm_for(instruction, block);
            arm && (follows_.get(instruction) || work_.is_costly(instruction))) {
          instruction.for_each_operand([&](Value operand) { follows_[operand] = true; });
          move_to(instruction, Cursor::after_phis(arm));
          progress = true;
        }
        note_uses(instruction);
      }
    }
    if (progress) drop_early_debug_uses();
    return progress;
  }

 private:
  void note_uses(Instruction user) {
    // Shaders work out coordinates before a branch so that a derivative in it finds them in its neighbours too.
    const bool keeps_operands = is_convergent(user.op());
    if (const auto phi = user.as<Phi>()) {
      for (const auto [value, from] : phi.entries()) note_use(value, from);
    } else {
      user.for_each_operand([&](Value value) { note_use(value, keeps_operands ? value.block() : user.block()); });
    }
  }

  void note_use(Value value, Block place) {
    const Block home = value.block();
    if (!home || value.is(Op::Label)) return;
    Id& known = places_[value];
    if (place != home && known != home.id() && order_.is_reachable(place)) {
      const Block other(Instruction(&value.module(), known));
      for (int steps = 0; other && place != home && !tree_.dominates(place, other); ++steps)
        place = steps < max_steps ? tree_.parent(place) : home;
      known = place.id();
    } else {
      known = home.id();
    }
  }

  // Null if the instruction is best where it is.
  [[nodiscard]] Block arm_for(Instruction instruction, Block home) const {
    const Id known = places_.get(instruction);
    if (!known || known == home.id() || !order_.is_reachable(home) || awaits_unrolling(home) || !can_sink(instruction))
      return {};
    Block place(Instruction(&home.module(), known));
    for (Block loop = nest_.repeating_loop(place); loop && loop.index() > home.index();
         loop = nest_.repeating_loop(place))
      place = tree_.parent(loop);
    const Block selection = nest_.construct(place);
    if (!selection || selection.is_loop_header() || selection.index() < home.index() ||
        nest_.repeating_loop(place) != nest_.repeating_loop(home))
      return {};
    return place;
  }

  void drop_early_debug_uses() {
    for (const Instruction note : debug_uses_) {
      bool is_early = false;
      note.for_each_operand(
          [&](Value value) { is_early |= value.block() && !tree_.dominates(value.block(), note.block()); });
      if (is_early) note.erase();
    }
  }

  const BlockOrder& order_;
  const Dominance& tree_;
  const Nesting& nest_;
  SinkableWork work_;
  IdMap<bool> follows_;  // a user has sunk
  IdMap<Id> places_;     // the last block that comes before all of a value's uses
  std::vector<Instruction> debug_uses_;
};

}  // namespace

bool opt_sink(Module& module) {
  return for_each_function(module, Preserves::control_flow,
                           [](Function function) { return function.entry().next() && Sinker(function).run(); });
}

}  // namespace hone::passes
