// One walk over the blocks in their order, which has each after its predecessors but for back edges. Values fold as
// they are copied, so a branch knows its condition, and a block knows all the edges that lead to it.
#include "passes/variants/reached_code.hpp"

#include "ir/analysis/exits.hpp"
#include "ir/builder.hpp"
#include "ir/fold/fold.hpp"
#include "ir/unreachable_blocks.hpp"

namespace hone::passes {
namespace {

using namespace ir;

// Which of the two modules a handle belongs to shows in its name: the source's are plain, the target's are copies.
class FunctionCopier {
 public:
  FunctionCopier(Function function, Module& target, const IdMap<Id>& declaration_ids, IdMap<Id>& copies)
      : target_(target),
        declaration_ids_(declaration_ids),
        copies_(copies),
        function_copy_(copy_of(function)),
        order_(block_order(function)),
        nest_(nesting(function)),
        states_(order_.size()) {}

  void run() {
    states_[0].runs = true;
    for (const Block block : order_.blocks()) {
      const State state = states_[block.index()];
      const bool is_mentioned = state.edges != 0 || state.is_named;
      // In a continue construct, dead blocks keep their edges.
      if (state.runs || (is_mentioned && nest_.in_outer_continue(block) && !nest_.continues_outer_loop(block)))
        copy_block(block);
      else if (is_mentioned)
        add_stub(block);
    }
    for (const Phi phi : loop_phis_) Phi(copy_of(phi)).set_operands(entries_of(phi));
  }

 private:
  struct State {
    bool runs = false;
    bool is_named = false;  // by the merge instruction of a copied header
    bool is_stub = false;
    std::uint32_t edges = 0;  // that lead to it in the copy
    Block from;               // where the latest of them starts
    Block only_successor;     // null if it kept all its edges
  };

  [[nodiscard]] Instruction copy_of(Instruction original) const {
    return target_[original.is_in_function() ? copies_.get(original) : declaration_ids_.get(original)];
  }

  Block label_for(Block block) {
    Id& label = copies_[block];
    if (!label) label = target_.import(block, {}, {}).id();
    return Block(target_[label]);
  }

  Block start_block(Block block) {
    const Block copy = label_for(block);
    target_.link(copy, function_copy_);
    return copy;
  }

  // Where nothing else leads to a block, its code goes on at the end of its predecessor's.
  Block start_or_continue(Block block) {
    const State& state = states_[block.index()];
    if (state.edges != 1 || state.is_named || block.is_loop_header()) return start_block(block);
    const Block previous_copy(copy_of(state.from));
    if (!ends_plainly(previous_copy)) return start_block(block);
    previous_copy.terminator().erase();
    label_for(block).replace_with(previous_copy);
    return previous_copy;
  }

  // A block that never runs, but that the structure still names.
  void add_stub(Block block) {
    Builder builder(target_, Cursor::after_block(start_block(block)));
    State& state = states_[block.index()];
    state.is_stub = true;
    if (!nest_.continues_outer_loop(block)) {
      builder.emit(Op::Unreachable);
      return;
    }
    state.only_successor = nest_.loop(block);
    builder.branch(label_for(state.only_successor));
  }

  void copy_block(Block block) {
    const Block copy = start_or_continue(block);
    Builder builder(target_, Cursor::after_block(copy));
    struct Settled {
      Phi phi;
      Value value;
    };
    SmallVector<Settled> settled;
    block.for_each_phi([&](Phi phi) {
      const Value only = block.is_loop_header() ? Value() : only_value(phi);
      if (only) return settled.push_back({phi, only});
      if (block.is_loop_header()) loop_phis_.push_back(phi);
      const Operands entries = block.is_loop_header() ? Operands() : entries_of(phi);
      copies_[phi] = builder.insert(target_.import(phi, Type(copy_of(phi.type())), entries)).id();
    });
    for (const auto& [phi, value] : settled) copies_[phi] = builder.stand_in_for(phi, value).id();
    const Instruction end = Cursor::before_exit(block).next();
    for (const Instruction instruction : block.instructions()) {
      if (instruction == end) break;
      if (!instruction.is(Op::Phi)) copy_instruction(instruction, builder);
    }
    copy_exit(block, builder);
  }

  [[nodiscard]] bool has_edge(Block from, Block to) const {
    const State& state = states_[from.index()];
    if (!copies_.get(from)) return false;
    return state.only_successor ? state.only_successor == to : !state.is_stub;
  }

  // Null unless all the edges that are left bring the same.
  [[nodiscard]] Value only_value(Phi phi) const {
    Value only;
    for (const auto [value, from] : phi.entries()) {
      if (!has_edge(from, phi.block())) continue;
      if (only && only != copy_of(value)) return {};
      only = copy_of(value);
    }
    return only;
  }

  Operands entries_of(Phi phi) {
    Operands entries;
    const Block block = phi.block();
    // A continue target that never runs has taken over the back edge.
    const Block idle_latch =
        block.is_loop_header() && states_[block.continue_target().index()].is_stub ? block.continue_target() : Block();
    for (const auto [value, from] : phi.entries())
      if (from != idle_latch && has_edge(from, block)) entries.add(copy_of(value)).add(copy_of(from));
    if (idle_latch) entries.add(target_.poison(Type(copy_of(phi.type())))).add(copy_of(idle_latch));
    return entries;
  }

  // Nothing for a debug instruction that names what is not there.
  std::optional<Operands> operands_of(Instruction instruction) {
    Operands operands;
    for (std::uint32_t i = 0; i < instruction.operand_count(); ++i) {
      if (instruction.is_literal(i)) {
        operands.add(Literal(instruction.literal(i)));
        continue;
      }
      const Instruction operand = instruction.operand(i);
      const Instruction copy = operand.is(Op::Label) ? label_for(Block(operand)) : copy_of(operand);
      if (copy.is_erased() && is_debug(instruction.op())) return {};
      operands.add(copy);
    }
    return operands;
  }

  void copy_instruction(Instruction instruction, Builder& builder) {
    const std::optional<Operands> operands = operands_of(instruction);
    if (!operands) return;
    const Instruction copy = target_.import(instruction, Type(copy_of(instruction.type())), *operands);
    Value constant = fold(copy);
    if (!constant && !copy.is_pinned()) constant = deciding_operand(copy, [](Value operand) { return operand; });
    if (constant) copy.erase();
    copies_[instruction] = (constant ? constant : builder.insert(copy)).id();
  }

  void note_edge(Block from, Block to, bool is_taken) {
    State& state = states_[to.index()];
    ++state.edges;
    state.from = from;
    state.runs |= is_taken;
  }

  // The one successor that a block's constants leave it; null if there may be more.
  [[nodiscard]] Block known_target(Block block) const {
    const auto choice = block.terminator().as<Choice>();
    return choice && !nest_.in_continue(block) ? choice.target_for(copy_of(choice.selector())) : Block();
  }

  void copy_exit(Block block, Builder& builder) {
    const Instruction exit = block.terminator();
    const Block known = known_target(block);
    const bool folds = known && can_drop_other_edges(block, order_, nest_);
    const bool is_switch = exit.is(Op::Switch);
    if (block.merge_instruction() && (!folds || is_switch || block.is_loop_header())) {
      copy_instruction(block.merge_instruction(), builder);
      block.merge_instruction().for_each_operand([&](Value named) { states_[Block(named).index()].is_named = true; });
    }
    if (!folds) {
      copy_instruction(exit, builder);
      block.for_each_successor([&](Block successor) { note_edge(block, successor, !known || successor == known); });
      return;
    }
    builder.location = exit.location();
    if (is_switch)
      builder.emit(Op::Switch, {}, {copy_of(Switch(exit).selector()), label_for(known)});
    else
      builder.branch(label_for(known));
    states_[block.index()].only_successor = known;
    note_edge(block, known, true);
  }

  Module& target_;
  const IdMap<Id>& declaration_ids_;
  IdMap<Id>& copies_;
  Function function_copy_;
  const BlockOrder& order_;
  const Nesting& nest_;
  std::vector<State> states_;
  std::vector<Phi> loop_phis_;  // whose entries wait for the back edge
};

}  // namespace

void copy_reached_code(Module& source, Module& target, const IdMap<Id>& declaration_ids) {
  IdMap<Id> copies(source);
  for (const Function function : source.functions()) {
    FunctionCopier(function, target, declaration_ids, copies).run();
    remove_unreachable_blocks(Function(target[declaration_ids.get(function)]));
  }
}

}  // namespace hone::passes
