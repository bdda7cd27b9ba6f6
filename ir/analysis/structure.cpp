#include "ir/analysis/structure.hpp"

#include <utility>

namespace hone::ir {
namespace {

[[noreturn, gnu::cold, gnu::noinline]] void throw_foreign_block() {
  throw InvalidModule("a branch or merge names something that is not a block of its function");
}

}  // namespace

BlockLists::BlockLists(std::size_t block_count, std::span<const std::pair<std::uint32_t, Block>> entries)
    : starts_(block_count + 2), blocks_(entries.size()) {
  for (const auto& entry : entries) ++starts_[entry.first + 2];
  for (std::size_t i = 2; i < starts_.size(); ++i) starts_[i] += starts_[i - 1];
  for (const auto& [list, block] : entries) blocks_[starts_[list + 1]++] = block;
}

BlockOrder::BlockOrder(Function function) {
  constexpr std::uint32_t unvisited = ~0U;
  const auto position_of = [](Block block) -> std::uint32_t& { return block.record_->position; };
  std::size_t count = 0;
  for (const Block block : function.blocks()) {
    position_of(block) = unvisited;
    ++count;
  }
  blocks_.reserve(count);

  // Reverse postorder. Visiting the merge first and the continue target next puts them last.
  struct Visit {
    Block block;
    bool is_open = false;
  };
  SmallVector<Visit, 64> stack;
  const auto push = [&](Block block) {
    if (!block.is(Op::Label) || block.function() != function) [[unlikely]]
      throw_foreign_block();
    if (block.index() == unvisited) stack.push_back({block});
  };
  push(function.entry());
  while (!stack.empty()) {
    const Block block = stack.back().block;
    if (block.index() != unvisited) {
      if (stack.back().is_open) blocks_.push_back(block);
      stack.pop_back();
      continue;
    }
    position_of(block) = 0;
    stack.back().is_open = true;
    block.for_each_successor(push);
    if (const Instruction merge = block.merge_instruction()) {
      if (const auto loop = merge.as<LoopMerge>()) push(loop.continue_target());
      push(block.merge());
    }
  }
  std::ranges::reverse(blocks_);
  for (std::uint32_t i = 0; i < blocks_.size(); ++i) position_of(blocks_[i]) = i;

  reachable_.assign(size(), false);
  reachable_[0] = true;
  std::vector<std::pair<std::uint32_t, Block>> edges;
  if (size() > 1) edges.reserve(size() * 3 / 2);
  SmallVector<Id, 64> last_predecessor;
  last_predecessor.assign(size(), 0);
  for (const Block block : blocks_) {
    block.for_each_successor([&](Block successor) {
      if (std::exchange(last_predecessor[successor.index()], block.id()) == block.id()) return;
      edges.emplace_back(successor.index(), block);
      reachable_[successor.index()] |= reachable_[block.index()];
    });
  }
  predecessors_ = BlockLists(size(), edges);
}

Block BlockOrder::latch(Block header) const {
  const std::span<const Block> from = predecessors(header);
  if (from.size() < 2 || from.back().index() < header.index()) throw InvalidModule("a loop has no back edge");
  return from.back();
}

std::span<const Block> BlockOrder::construct(Block header) const {
  const std::uint32_t end = header.merge().index();
  if (end <= header.index() || end >= size()) throw InvalidModule("a merge block comes before its header");
  return blocks().subspan(header.index(), end - header.index());
}

// One sweep suffices, since structured control flow is reducible and back edges do not affect dominance.
Dominance::Dominance(const BlockOrder& order) : nodes_(order.size()) {
  std::size_t reachable = 0;
  for (const Block block : order.blocks()) {
    if (!order.is_reachable(block)) continue;
    ++reachable;
    Block parent;
    // Latest first: along a chain of early exits, each step up the tree is then taken once.
    const std::span<const Block> predecessors = order.predecessors(block);
    for (std::size_t i = predecessors.size(); i-- > 0;) {
      const Block predecessor = predecessors[i];
      if (predecessor.index() < block.index() && order.is_reachable(predecessor))
        parent = parent ? common_ancestor(parent, predecessor) : predecessor;
    }
    nodes_[block.index()] = {parent, 0, 1};
  }
  for (std::size_t i = nodes_.size(); i-- > 1;)
    if (nodes_[i].parent) nodes_[nodes_[i].parent.index()].subtree_size += nodes_[i].subtree_size;

  preorder_.resize(reachable);
  SmallVector<std::uint32_t, 64> next_position;
  next_position.assign(nodes_.size(), 0);
  for (const Block block : order.blocks()) {
    if (!order.is_reachable(block)) continue;
    Node& node = nodes_[block.index()];
    if (node.parent) {
      node.position = next_position[node.parent.index()];
      next_position[node.parent.index()] += node.subtree_size;
    } else if (block.index() != 0) {
      throw InvalidModule("control flow is not structured");
    }
    next_position[block.index()] = node.position + 1;
    preorder_[node.position] = block;
  }
}

Block Dominance::common_ancestor(Block a, Block b) const {
  while (a != b) {
    Block& later = a.index() > b.index() ? a : b;
    later = parent(later);
    if (!later) throw InvalidModule("control flow is not structured");
  }
  return a;
}

Nesting::Nesting(const BlockOrder& order) : nodes_(order.size()) {
  struct Open {
    Node inside;
    Block merge;
    Block continue_target;
  };
  SmallVector<Open, 16> open{Open{}};
  for (const Block block : order.blocks()) {
    Block closed;
    if (block == open.back().merge) {
      closed = open.back().inside.construct;
      open.pop_back();
    }
    const bool continues = block == open.back().continue_target;
    open.back().inside.in_continue |= continues;
    Node& node = nodes_[block.index()] = open.back().inside;
    node.header_of_merge = closed;
    node.is_continue_target = continues;
    if (!block.merge_instruction()) continue;

    Open entered{open.back().inside, block.merge(), block.continue_target()};
    entered.inside.construct = block;
    if (block.is_loop_header()) {
      entered.inside.loop = block;
      loops_.push_back(block);
    }
    if (block.is_loop_header() || block.terminator().is(Op::Switch)) entered.inside.breakable = block;
    if (entered.continue_target == block) node.continues_itself = entered.inside.in_continue = true;
    open.push_back(entered);
    max_depth_ = std::max(max_depth_, static_cast<std::uint32_t>(open.size() - 1));
  }
  if (open.size() != 1) throw InvalidModule("selections and loops do not nest");
}

FunctionAnalyses& Module::analyses(Function function) {
  Family& family = own_family(function.edit());
  if (!family.analyses) family.analyses = analyses_.emplace_back(std::make_shared<FunctionAnalyses>()).get();
  return *family.analyses;
}

const BlockOrder& block_order(Function function) {
  std::optional<BlockOrder>& order = function.module().analyses(function).order;
  return order ? *order : order.emplace(function);
}

const Dominance& dominance(Function function) {
  std::optional<Dominance>& tree = function.module().analyses(function).dominance;
  return tree ? *tree : tree.emplace(block_order(function));
}

const Nesting& nesting(Function function) {
  std::optional<Nesting>& nest = function.module().analyses(function).nesting;
  return nest ? *nest : nest.emplace(block_order(function));
}

void invalidate(Function function, Preserves preserved) {
  FunctionAnalyses& analyses = function.module().analyses(function);
  const auto keeps = [&](Preserves part) {
    return (static_cast<unsigned>(preserved) & static_cast<unsigned>(part)) == static_cast<unsigned>(part);
  };
  if (!keeps(Preserves::block_order)) analyses.order.reset();
  if (!keeps(Preserves::dominance)) analyses.dominance.reset();
  if (!keeps(Preserves::loops)) analyses.nesting.reset();
}

std::vector<Function> callees_first(Module& module) {
  const SmallVector<Function> functions = module.functions();
  if (functions.size() == 1) return {functions[0]};
  enum class State : std::uint8_t { unseen, open, done };
  IdMap<State> states(module);
  std::vector<Function> result;
  std::vector<std::pair<Function, bool>> stack;
  for (const Function root : functions) {
    stack.emplace_back(root, false);
    while (!stack.empty()) {
      const auto [function, finished] = stack.back();
      stack.pop_back();
      if (finished) {
        states[function] = State::done;
        result.push_back(function);
      }
      if (states[function] == State::open) throw InvalidModule("functions call each other recursively");
      if (states[function] == State::done) continue;
      states[function] = State::open;
      stack.emplace_back(function, true);
      function.for_each_instruction([&](Instruction call) {
        if (call.is(Op::FunctionCall) && Call(call).callee().entry()) stack.emplace_back(Call(call).callee(), false);
      });
    }
  }
  return result;
}

}  // namespace hone::ir
