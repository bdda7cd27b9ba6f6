// Turns local variables into values: phis at the iterated dominance frontier of the stores (Cytron et al.), then one
// walk of the dominator tree. An access to a part becomes an extract or an insert.
//
//   Store %x %a                  if (c) {}
//   if (c) Store %x %b     =>    %value = Phi %b from the arm, %a from the header
//   %value = Load %x
#include <utility>

#include "ir/analysis/variable_uses.hpp"
#include "ir/debug_info.hpp"
#include "ir/pass.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

using namespace ir;
using Kind = VariableUse::Kind;

// Storing one element of a larger value would copy the rest.
constexpr std::uint32_t max_scalars_for_partial_stores = 64;
// Phis can grow as variables times edges. Past this many entries, beyond a multiple of the input's size, a variable
// that needs more stays in memory.
constexpr std::uint64_t base_entries = 1 << 20;
constexpr std::uint64_t entries_factor = 16;

// Constant indices in range, but for a last one into a vector.
bool has_value_form(Value pointer) {
  const Deref path(pointer);
  Type parent = path.root().type().pointee();
  for (const DerefStep& step : path.steps()) {
    const auto index = step.index.bits();
    if (index ? *index >= parent.length() : !parent.is_vector()) return false;
    parent = step.type;
  }
  return true;
}

struct Path {
  explicit Path(Value pointer) {
    if (pointer.is(Op::Variable)) return;
    const Deref path(pointer);
    Type parent = path.root().type().pointee();
    for (const DerefStep& step : path.steps()) {
      // Promotion itself can turn a vector's dynamic index into a constant that is out of range.
      if (const auto index = step.index.bits(); index && *index < parent.length())
        constants.push_back(static_cast<Word>(*index));
      else
        dynamic = step.index;
      parent = step.type;
    }
  }

  Words constants;
  Value dynamic;
};

BlockLists dominance_frontiers(const BlockOrder& order, const Dominance& tree) {
  std::vector<std::pair<std::uint32_t, Block>> entries;
  std::vector<Id> latest(order.size());
  for (const Block join : tree.preorder()) {
    if (order.predecessors(join).size() < 2) continue;
    for (Block runner : order.predecessors(join)) {
      if (!order.is_reachable(runner)) continue;
      for (; runner != tree.parent(join) && std::exchange(latest[runner.index()], join.id()) != join.id();
           runner = tree.parent(runner))
        entries.emplace_back(runner.index(), join);
    }
  }
  return {order.size(), entries};
}

class Promoter {
 public:
  Promoter(Function function, VariableNumbering& numbers)
      : module_(function.module()), function_(function), builder_(module_), numbers_(numbers) {}

  bool run() {
    numbers_.assign(locals_of(function_));
    locals_.reserve(numbers_.size());
    for (const Variable variable : numbers_.variables())
      locals_.push_back({.variable = variable,
                         .is_promoted = variable.is(Op::Variable) && variable.type().pointee().is_plain_data() &&
                                        !is_indexed_dynamically(variable)});
    if (std::ranges::none_of(locals_, &Local::is_promoted)) return false;
    order_ = &block_order(function_);
    tree_ = &dominance(function_);
    accesses_of_.assign(order_->size(), {});
    for_each_variable_use(
        function_, [&](Value variable) { return promoted(variable) != nullptr; },
        [&](const VariableUse& use) { note(use); }, std::ranges::count(locals_, true, &Local::is_promoted));
    if (std::ranges::none_of(locals_, &Local::is_promoted)) return false;
    place_phis();
    if (std::ranges::none_of(locals_, &Local::is_promoted)) return false;
    rename();
    for (const Instruction declaration : all_declarations_)
      if (promoted(root_of(DebugVariable(declaration).subject()))) dead_.push_back(declaration);
    for (const Instruction chain : chains_)
      if (promoted(root_of(chain))) dead_.push_back(chain);
    for (const Local& local : locals_)
      if (local.is_promoted) dead_.push_back(local.variable);
    for (const Instruction instruction : dead_) instruction.erase();
    return true;
  }

 private:
  struct Local {
    Variable variable;
    bool is_promoted = false;
    bool crosses_blocks = false;  // is read in a block that has not written it whole
    Block first_block;
    bool starts_with_store = false;
    Block scope;  // dominates every access
    Block last_whole_store;
    std::uint32_t last_store = 0;        // in stores_
    std::uint32_t last_declaration = 0;  // in declarations_
    Value value;
  };
  struct NewPhi {
    Phi phi;
    std::uint32_t local = 0;
  };
  struct LocalAccess {
    Access access;
    Local* local = nullptr;
  };
  struct Assignment {
    Local* local = nullptr;
    Value before;
  };
  struct Span {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
  };
  template <class T>
  struct Link {
    T item;
    std::uint32_t previous = 0;
  };
  template <class T>
  using Links = SmallVector<Link<T>, 64>;

  Local* promoted(Value variable) {
    if (!numbers_.contains(variable)) return nullptr;
    Local& local = locals_[numbers_[variable]];
    return local.is_promoted ? &local : nullptr;
  }

  template <class T>
  static void push(Links<T>& links, std::uint32_t& last, T item) {
    links.push_back({item, last});
    last = static_cast<std::uint32_t>(links.size() - 1);
  }

  void note(const VariableUse& use) {
    Local& local = locals_[numbers_[use.variable]];
    if (use.kind == Kind::chain) return chains_.push_back(use.user);
    if (use.kind == Kind::debug) {
      if (!use.user.is(Op::DebugDeclare)) return;
      if (use.is_whole()) push(declarations_, local.last_declaration, use.user);
      return all_declarations_.push_back(use.user);
    }
    const bool is_whole = use.is_whole();
    const bool is_store = use.kind == Kind::store;
    const Block block = use.user.block();
    if (use.kind == Kind::other || !order_->is_reachable(block) || (!is_whole && !has_value_form(use.pointer())) ||
        (!is_whole && is_store && use.variable.type().pointee().scalar_count() > max_scalars_for_partial_stores)) {
      local.is_promoted = false;
      return;
    }
    Span& in_block = accesses_of_[block.index()];
    if (in_block.count++ == 0) in_block.first = static_cast<std::uint32_t>(accesses_.size());
    accesses_.push_back({Access(use.user), &local});
    if (!local.scope) {
      local.scope = local.first_block = block;
      local.starts_with_store = is_store && is_whole;
    }
    while (!tree_->dominates(local.scope, block)) local.scope = tree_->parent(local.scope);
    if (is_store && is_whole) local.last_whole_store = block;
    local.crosses_blocks |= local.last_whole_store != block;
    if (is_store && stores_[local.last_store].item != block) push(stores_, local.last_store, block);
  }

  void place_phis() {
    last_phi_in_.resize(order_->size());
    if (order_->size() == 1) return;
    const BlockLists frontiers = dominance_frontiers(*order_, *tree_);
    has_phi_for_.resize(order_->size());
    for (Local& local : locals_) {
      if (!local.is_promoted || !local.crosses_blocks) continue;
      local.is_promoted = find_joins(local, frontiers);
      if (local.is_promoted)
        for (const Block join : joins_) add_phi(local.variable, join);
    }
  }

  // Fills joins_ with the blocks that need a phi. Gives false once the budget is spent.
  bool find_joins(const Local& local, const BlockLists& frontiers) {
    // No value comes round to the scope again unless a loop carries it, so phis outside the scope are dead.
    const bool is_scoped = !nesting(function_).repeating_loop(local.scope) ||
                           (local.starts_with_store && local.first_block == local.scope);
    joins_.clear();
    pending_.clear();
    for (std::uint32_t at = local.last_store; at; at = stores_[at].previous) pending_.push_back(stores_[at].item);
    while (!pending_.empty()) {
      const Block block = pending_.back();
      pending_.pop_back();
      for (const Block join : frontiers[block]) {
        if (is_scoped && (join == local.scope || !tree_->dominates(local.scope, join))) continue;
        if (std::exchange(has_phi_for_[join.index()], local.variable.id()) == local.variable.id()) continue;
        module_.spent.phi_entries += order_->predecessors(join).size();
        if (module_.spent.phi_entries > base_entries + entries_factor * module_.input_size) return false;
        joins_.push_back(join);
        pending_.push_back(join);
      }
    }
    return true;
  }

  void add_phi(Value variable, Block block) {
    const Type type = variable.type().pointee();
    const Value undefined = module_.poison(type);
    Operands entries;
    for (const Block predecessor : order_->predecessors(block)) entries.add(undefined).add(predecessor);
    const Phi phi = builder_.phi(block, type);
    phi.set_operands(entries);
    phi.set_flags(module_.flags_for_phi(variable.flags() & flag::relaxed_precision));
    push(new_phis_, last_phi_in_[block.index()], NewPhi{phi, numbers_[variable]});
  }

  // visit(Phi, Local&) for the phis that add_phi() made, in the block's order.
  template <class Visit>
  void for_each_new_phi(Block block, Visit visit) {
    for (std::uint32_t at = last_phi_in_[block.index()]; at; at = new_phis_[at].previous)
      visit(new_phis_[at].item.phi, locals_[new_phis_[at].item.local]);
  }

  Value value_of(const Local& local) {
    if (local.value) return local.value.current();
    const Value initializer = local.variable.initializer();
    return initializer ? initializer : module_.poison(local.variable.type().pointee());
  }

  // The builder says where a debugger learns of it.
  void assign(Local& local, Value value) {
    undo_.push_back({&local, std::exchange(local.value, value)});
    for (std::uint32_t at = local.last_declaration; at; at = declarations_[at].previous) {
      const DebugVariable report(builder_.insert(module_.clone(declarations_[at].item)));
      report.become_value(value);
      if (builder_.location) report.set_location(builder_.location);
    }
  }

  void rewrite_access(Access access, Local& local) {
    if (access.is(Op::Load) && access.pointer() == local.variable) return access.replace_with(value_of(local));
    builder_.stand_for(access);
    const Path path(access.pointer());
    if (access.is(Op::Load)) {
      Value value = builder_.extract(value_of(local), path.constants);
      if (path.dynamic) value = builder_.compute(Op::VectorExtractDynamic, access.type(), {value, path.dynamic});
      return access.replace_with(value);
    }
    builder_.flags = local.variable.flags() & flag::relaxed_precision;
    Value value = Store(access).value();
    if (path.dynamic) {
      const Value vector = builder_.extract(value_of(local), path.constants);
      value = builder_.compute(Op::VectorInsertDynamic, vector.type(), {vector, value, path.dynamic});
    }
    if (!path.constants.empty()) value = builder_.insert_element(value_of(local), value, path.constants);
    assign(local, value);
    access.erase();
  }

  void rename_block(Block block) {
    builder_.cursor = Cursor::after_phis(block);
    builder_.location = 0;
    for_each_new_phi(block, [&](Phi phi, Local& local) { assign(local, phi); });
    const auto [first, count] = accesses_of_[block.index()];
    for (const auto [access, local] : std::span(accesses_).subspan(first, count))
      if (local->is_promoted) rewrite_access(access, *local);
    block.for_each_successor([&](Block successor) {
      if (!last_phi_in_[successor.index()]) return;
      const std::span<const Block> predecessors = order_->predecessors(successor);
      const auto entry = static_cast<std::uint32_t>(
          std::ranges::lower_bound(predecessors, block.index(), {}, &Block::index) - predecessors.begin());
      for_each_new_phi(successor, [&](Phi phi, Local& local) { phi.set_value(entry, value_of(local)); });
    });
  }

  void rename() {
    std::vector<std::pair<Block, std::size_t>> open;
    for (const Block block : tree_->preorder()) {
      for (; !open.empty() && open.back().first != tree_->parent(block); open.pop_back())
        for (; undo_.size() > open.back().second; undo_.pop_back()) undo_.back().local->value = undo_.back().before;
      open.emplace_back(block, undo_.size());
      rename_block(block);
    }
  }

  Module& module_;
  Function function_;
  Builder builder_;
  VariableNumbering& numbers_;
  const BlockOrder* order_ = nullptr;
  const Dominance* tree_ = nullptr;
  std::vector<Local> locals_;
  Links<Block> stores_{Link<Block>{}};
  Links<Instruction> declarations_{Link<Instruction>{}};
  std::vector<Instruction> all_declarations_;  // of parts too
  SmallVector<LocalAccess, 256> accesses_;
  SmallVector<Span, 64> accesses_of_;  // for each block, in accesses_
  std::vector<Id> has_phi_for_;
  SmallVector<Block, 32> pending_;
  SmallVector<Block, 32> joins_;
  SmallVector<Instruction, 64> chains_;
  SmallVector<Instruction, 128> dead_;
  SmallVector<Assignment, 128> undo_;
  Links<NewPhi> new_phis_{Link<NewPhi>{}};
  std::vector<std::uint32_t> last_phi_in_;  // for each block, in new_phis_
};

}  // namespace

bool lower_vars_to_ssa(Module& module) {
  VariableNumbering numbers;
  return for_each_function(module, Preserves::control_flow,
                           [&](Function function) { return Promoter(function, numbers).run(); });
}

}  // namespace hone::passes
