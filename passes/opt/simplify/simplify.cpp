// One walk of the dominator tree that folds constants, applies the rewrites of simplify/, numbers values and forwards
// loads. What a rewrite builds is visited next, so one simplification can lead to another.
//
//   data[0] = a + 1;
//   x = vec2(data[0], b).x + 2;          data[0] = a + 1;
//   y = (a + 3) * (4 - 3);         =>    x = y = a + 3;
#include <utility>

#include "ir/analysis/calls.hpp"
#include "ir/fold/fold.hpp"
#include "ir/memory.hpp"
#include "ir/pass.hpp"
#include "passes/opt/simplify/known_memory.hpp"
#include "passes/opt/simplify/rewriter.hpp"
#include "passes/opt/simplify/value_table.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

using namespace ir;

// Rewrites allowed for each instruction of a function, should two rules ever undo each other.
constexpr std::size_t rewrites_per_instruction = 8;
// Each loop's header looks through its body for writes. Past this many looks at each block, it assumes the worst.
constexpr std::size_t scans_per_block = 16;

class Simplifier {
 public:
  Simplifier(Module& module, Goal goal)
      : module_(module), goal_(goal), rewriter_(module), memory_(module), functions_(module), branch_facts_(module) {}

  bool run(Function function) {
    order_ = &block_order(function);
    tree_ = &dominance(function);
    const std::size_t size = count_uses(function, rewriter_.uses);
    values_.reset(size);
    memory_.forget_everything();
    scans_left_ = scans_per_block * order_->size();
    rewrites_left_ = rewrites_per_instruction * size;
    progress_ = false;
    for (const Block block : tree_->preorder()) {
      enter(block);
      for (Instruction next = block.first(); next;) next = visit(next);
    }
    if (std::exchange(swapped_arms_, false)) invalidate(function);
    return progress_;
  }

 private:
  // The branch that leads to `block`, and nowhere else into it, had this outcome.
  struct BranchFact {
    Id block = 0;
    bool outcome = false;
  };

  void enter(Block block) {
    block_ = block;
    subgroup_results_.clear();
    const std::span<const Block> predecessors = order_->predecessors(block);
    if (predecessors.size() == 1) note_outcome(predecessors[0].terminator().as<ConditionalBranch>());
    if (!block.is_loop_header()) return;
    const std::span<const Block> body = order_->construct(block);
    if (body.size() > scans_left_) return memory_.forget_everything();
    scans_left_ -= body.size();
    for (const Block inside : body)
      for (const Instruction instruction : inside.instructions()) {
        if (is_pure(instruction.op())) continue;
        if (changes_memory(instruction))
          memory_.note_write(instruction);
        else if (instruction.is(Op::Load) && may_be_awaited(instruction))
          memory_.note_change(Load(instruction).pointer());
      }
  }

  void note_outcome(ConditionalBranch branch) {
    if (branch && branch.if_true() != branch.if_false() && !known_outcome(branch.condition()))
      branch_facts_[branch.condition()] = {block_.id(), branch.if_true() == block_};
  }

  [[nodiscard]] bool changes_memory(Instruction instruction) const {
    const Op op = instruction.op();
    if (op == Op::Load) return has_side_effects(instruction);
    return may_write(op) && !is_terminator(op) && !functions_.is_pure_call(instruction);
  }

  std::optional<bool> known_outcome(Value condition) {
    const BranchFact fact = branch_facts_.get(condition);
    const Block from(module_[fact.block]);
    if (!from || from.function() != block_.function() || !tree_->dominates(from, block_)) return {};
    return fact.outcome;
  }

  // Gives the instruction to visit next.
  Instruction visit(Instruction instruction) {
    const Op op = instruction.op();
    const Instruction previous = instruction.previous();
    const Instruction next = instruction.next();
    if (op == Op::Select) use_known_outcome(Select(instruction));
    if (op == Op::BranchConditional) visit_branch(ConditionalBranch(instruction));
    const Id first_new = module_.bound();
    Value replacement;
    if (op == Op::Store) {
      visit_store(Store(instruction));
    } else if (changes_memory(instruction)) {
      memory_.note_write(instruction);
      subgroup_results_.clear();
    } else if (!instruction.is_pinned()) {
      replacement = op == Op::Phi    ? visit_phi(Phi(instruction))
                    : op == Op::Load ? visit_load(Load(instruction))
                                     : visit_value(instruction);
    }
    if (!replacement) return next;

    instruction.for_each_operand([&](Value operand) { old_operands_.push_back(operand); });
    instruction.replace_with(replacement);
    count_changed_uses(instruction, first_new);
    progress_ = true;
    return previous ? previous.next() : block_.first();
  }

  void count_changed_uses(Instruction replaced, Id first_new) {
    IdMap<std::uint32_t>& uses = rewriter_.uses;
    for (Id id = first_new; id < module_.bound(); ++id)
      if (module_[id].block()) module_[id].for_each_operand([&](Value operand) { ++uses[operand]; });
    for (const Value operand : old_operands_) uses[operand] -= uses.get(operand) != 0;
    old_operands_.clear();
    uses[replaced.current()] += uses.get(replaced);
  }

  template <class SelectOrBranch>
  bool use_known_outcome(SelectOrBranch user) {
    const std::optional<bool> outcome = known_outcome(user.condition());
    if (outcome) user.set_condition(module_.bool_constant(*outcome));
    progress_ |= outcome.has_value();
    return outcome.has_value();
  }

  void visit_branch(ConditionalBranch branch) {
    if (use_known_outcome(branch) || !branch.condition().is(Op::LogicalNot)) return;
    branch.set_condition(Unary(branch.condition()).source());
    branch.swap_targets();
    progress_ = swapped_arms_ = true;
  }

  Value visit_phi(Phi phi) {
    Value only;
    bool has_poison = false;
    for (const auto [value, from] : phi.entries()) {
      if (value == phi || value == only || !order_->is_reachable(from)) continue;
      if (value.is_poison())
        has_poison = true;
      else if (only)
        return visit_choice(phi);
      else
        only = value;
    }
    if (!only) return has_poison ? module_.poison(phi.type()) : Value();
    return tree_->is_available(only, block_) ? only : number(phi, true);
  }

  // A phi that is true from one arm and false from the other is the condition that chose between them.
  Value visit_choice(Phi phi) {
    const auto branch = tree_->parent(block_).terminator().as<ConditionalBranch>();
    if (!phi.type().is_bool() || phi.entry_count() != 2 || !phi.value(0).is_constant() || !phi.value(1).is_constant() ||
        !branch || block_.is_loop_header() || branch.block().is_loop_header() || branch.if_true() == branch.if_false())
      return number(phi, true);
    const auto follows = [&](Block from, bool outcome) {
      const Block arm = branch.target(outcome);
      return arm == block_ ? from == branch.block()
                           : order_->predecessors(arm).size() == 1 && tree_->dominates(arm, from);
    };
    for (const std::uint32_t first : {0, 1}) {
      if (!follows(phi.from(first), true) || !follows(phi.from(1 - first), false)) continue;
      if (phi.value(first).bits() == 1) return branch.condition();
      return Builder(module_, Cursor::after_phis(block_)).unary(Op::LogicalNot, branch.condition());
    }
    return number(phi, true);
  }

  Value visit_load(Load load) {
    const Value pointer = load.pointer();
    if (is_ordered_access(load)) return {};
    if (is_read_only(pointer)) {
      if (const Value component = load_whole_input(load)) return component;
      // Some drivers want an image or sampler loaded in the block that uses it.
      return number(load, !load.type().is_plain_data());
    }
    const Value known = memory_.content(pointer, block_, *tree_);
    if (known && known.type() == load.type() && (!known.is(Op::Load) || is_as_strict(known, load))) return known;
    memory_.remember(pointer, load, block_);
    return {};
  }

  // One load of an input vector serves all its components.
  Value load_whole_input(Load load) {
    const auto chain = load.pointer().as<AccessChain>();
    if (!chain || chain.index_count() != 1 || chain.type().storage_class() != StorageClass::Input) return {};
    const Type vector = chain.base().type().pointee();
    const std::uint64_t index = chain.index(0).bits().value_or(~0ULL);
    if (!vector.is_vector() || index >= vector.components() || !vector.is_plain_data()) return {};
    Builder& builder = builder_for(load);
    return builder.extract(builder.load(chain.base()), static_cast<Word>(index));
  }

  void visit_store(Store store) {
    const Value pointer = store.pointer();
    const Value value = store.value();
    const bool is_ordered = is_ordered_access(store);
    if (!is_ordered && is_invocation_private(pointer) &&
        (value.is_poison() || memory_.content(pointer, block_, *tree_) == value)) {
      store.erase();
      progress_ = true;
      return;
    }
    memory_.note_write(store);
    // These two may not go wherever a loaded value may.
    const bool is_tied = is_only_for_its_store(value) || value.is(Op::SampledImage);
    if (!is_ordered && !is_tied && !may_have_no_effect(store)) memory_.remember(pointer, value, block_);
  }

  Builder& builder_for(Instruction instruction) {
    rewriter_.builder.stand_for(instruction);
    // Marking what is built saves the copy that replacing would otherwise make.
    rewriter_.builder.flags |= instruction.flags() & flag::non_uniform;
    return rewriter_.builder;
  }

  Value resize_operation(Instruction instruction) {
    if (instruction.is(Op::CompositeExtract) && goal_ == Goal::speed)
      return compute_one_lane(rewriter_, Extract(instruction));
    const bool builds_vector = instruction.is(Op::CompositeConstruct) && instruction.type().is_vector();
    return builds_vector ? compute_lanes_together(rewriter_, Construct(instruction)) : Value();
  }

  Value rewrite(Instruction instruction) {
    builder_for(instruction);
    if (const Value resized = resize_operation(instruction)) return resized;
    switch (instruction.op()) {
      case Op::CopyObject: {
        const Value source = Unary(instruction).source();
        // Few instructions may take an OpSampledImage itself.
        if (source.is(Op::SampledImage)) return {};
        const bool adds_mark = instruction.flags() & ~source.flags() & flag::non_uniform;
        return source.type() == instruction.type() && (!adds_mark || source.is_constant()) ? source : Value();
      }
      case Op::CompositeConstruct:
      case Op::CompositeInsert:
        return instruction.type().is_vector() ? simplify_vector(rewriter_, instruction)
                                              : simplify_composite(rewriter_, instruction);
      case Op::VectorShuffle:
      case Op::VectorExtractDynamic:
      case Op::VectorInsertDynamic: return simplify_vector(rewriter_, instruction);
      case Op::CompositeExtract:
      case Op::CopyLogical:
      case Op::AccessChain:
      case Op::InBoundsAccessChain: return simplify_composite(rewriter_, instruction);
      default:
        if (const Value result = apply_algebraic_rules(rewriter_, instruction)) return result;
        if (const Value result = simplify_conversion(rewriter_, instruction)) return result;
        return simplify_arithmetic(rewriter_, instruction);
    }
  }

  Value visit_value(Instruction instruction) {
    const Op op = instruction.op();
    if (op == Op::FunctionCall) return number(instruction, false);
    if (!is_pure(op)) return is_convergent(op) && !may_read(op) ? number_subgroup_operation(instruction) : Value();
    if (const Value folded = fold(instruction)) return folded;
    if (!has_trait(op, trait::speculatable) && class_of(op) == spirv::OpcodeClass::image)
      progress_ |= mark_constant_offset(instruction);
    if (rewrites_left_ != 0) {
      if (const Value rewritten = rewrite(instruction)) {
        --rewrites_left_;
        return rewritten;
      }
    }
    return number(instruction, op == Op::SampledImage || op == Op::Image);
  }

  Value number(Instruction instruction, bool within_block) {
    Id& entry = values_.entry_for(instruction);
    const Value earlier(&module_, entry);
    if (earlier && earlier != instruction &&
        (within_block ? earlier.block() == block_ : tree_->dominates(earlier.block(), block_)) &&
        !(has_trait(earlier.op(), trait::convergent) && has_reconverged_since(earlier.block())))
      return earlier;
    entry = instruction.id();
    return {};
  }

  // Neighbours that left a loop in different iterations, or took different ways into a switch's case, run together
  // again only after it.
  bool has_reconverged_since(Block earlier) {
    const Block header = earlier.is_loop_header() ? earlier : nesting(block_.function()).breakable(earlier);
    return header && block_.index() >= header.merge().index();
  }

  // The same invocations run both only within a block, with no call, demote or the like between them.
  Value number_subgroup_operation(Instruction instruction) {
    Id& entry = values_.entry_for(instruction);
    if (entry != instruction.id() && std::ranges::count(subgroup_results_, entry) != 0) return module_[entry];
    entry = instruction.id();
    if (subgroup_results_.size() == max_subgroup_results) subgroup_results_.clear();
    subgroup_results_.push_back(entry);
    return {};
  }

  static constexpr std::size_t max_subgroup_results = 32;

  Module& module_;
  Goal goal_;
  Rewriter rewriter_;
  ValueTable values_;
  KnownMemory memory_;
  PureFunctions functions_;
  IdMap<BranchFact> branch_facts_;
  SmallVector<Id, max_subgroup_results> subgroup_results_;
  Values old_operands_;
  const BlockOrder* order_ = nullptr;
  const Dominance* tree_ = nullptr;
  Block block_;
  std::size_t rewrites_left_ = 0;
  std::size_t scans_left_ = 0;
  bool progress_ = false;
  bool swapped_arms_ = false;
};

}  // namespace

bool opt_simplify(Module& module, Goal goal) {
  Simplifier simplifier(module, goal);
  return for_each_function(module, Preserves::control_flow,
                           [&](Function function) { return simplifier.run(function); });
}

}  // namespace hone::passes
