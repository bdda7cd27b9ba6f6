// Facts about a function's control flow, computed on demand and kept until a pass says that they are stale.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ir/views.hpp"

namespace hone::ir {

// Lists of blocks, one for each block of an order, in one array.
class BlockLists {
 public:
  BlockLists() = default;
  // Each list keeps the order in which its entries come.
  BlockLists(std::size_t block_count, std::span<const std::pair<std::uint32_t, Block>> entries);
  std::span<const Block> operator[](Block block) const {
    return {blocks_.data() + starts_[block.index()], blocks_.data() + starts_[block.index() + 1]};
  }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<Block> blocks_;
};

// The blocks that the entry reaches through branches and merge declarations, in structured order: a block comes
// after its predecessors but for back edges, a construct is one range, and a loop's continue construct ends it.
class BlockOrder {
 public:
  explicit BlockOrder(Function function);

  [[nodiscard]] std::span<const Block> blocks() const { return blocks_; }
  [[nodiscard]] std::size_t size() const { return blocks_.size(); }
  [[nodiscard]] bool contains(Block block) const { return block.index() < size() && blocks_[block.index()] == block; }
  // Whether real branches lead here. Other blocks exist only because a header names them.
  [[nodiscard]] bool is_reachable(Block block) const { return reachable_[block.index()]; }
  // Distinct, in order, unreachable ones included.
  [[nodiscard]] std::span<const Block> predecessors(Block block) const { return predecessors_[block]; }
  // The block that has the back edge of a loop which something enters.
  [[nodiscard]] Block latch(Block header) const;
  // The header and the blocks up to its merge.
  [[nodiscard]] std::span<const Block> construct(Block header) const;

 private:
  std::vector<Block> blocks_;
  SmallVector<bool, 32> reachable_;
  BlockLists predecessors_;
};

// Dominance among reachable blocks, over real edges.
class Dominance {
 public:
  explicit Dominance(const BlockOrder& order);

  // Null for the entry and for unreachable blocks.
  [[nodiscard]] Block parent(Block block) const { return nodes_[block.index()].parent; }
  // A block dominates itself.
  [[nodiscard]] bool dominates(Block ancestor, Block block) const {
    const Node& node = nodes_[ancestor.index()];
    return nodes_[block.index()].position - node.position < node.subtree_size;
  }
  // Whether `value` may be used anywhere in `block`.
  [[nodiscard]] bool is_available(Value value, Block block) const {
    return !value.block() || (value.block() != block && dominates(value.block(), block));
  }
  [[nodiscard]] Block common_ancestor(Block a, Block b) const;
  // The tree in preorder, which also puts each block after its predecessors but for back edges.
  [[nodiscard]] std::span<const Block> preorder() const { return preorder_; }

 private:
  struct Node {
    Block parent;
    std::uint32_t position = ~0U;
    std::uint32_t subtree_size = 0;
  };
  std::vector<Node> nodes_;
  std::vector<Block> preorder_;
};

// How loops and selections nest. A header counts as outside its own construct.
class Nesting {
 public:
  explicit Nesting(const BlockOrder& order);

  // The headers of the innermost construct, loop, and loop or switch around a block; null if there is none.
  [[nodiscard]] Block construct(Block block) const { return nodes_[block.index()].construct; }
  [[nodiscard]] Block loop(Block block) const { return nodes_[block.index()].loop; }
  [[nodiscard]] Block breakable(Block block) const { return nodes_[block.index()].breakable; }
  // The innermost loop that repeats the block's instructions: itself for a loop header.
  [[nodiscard]] Block repeating_loop(Block block) const { return block.is_loop_header() ? block : loop(block); }
  // In the continue construct of any loop around it, and the continue target of the innermost.
  [[nodiscard]] bool in_outer_continue(Block block) const { return nodes_[block.index()].in_continue; }
  [[nodiscard]] bool continues_outer_loop(Block block) const { return nodes_[block.index()].is_continue_target; }
  // The same, or a header that is its own continue target. A block may be both.
  [[nodiscard]] bool in_continue(Block block) const { return in_outer_continue(block) || continues_itself(block); }
  [[nodiscard]] bool is_continue_target(Block block) const {
    return continues_outer_loop(block) || continues_itself(block);
  }
  // The header whose merge block this is, or null.
  [[nodiscard]] Block header_of_merge(Block block) const { return nodes_[block.index()].header_of_merge; }
  // Loop headers, outer before inner.
  [[nodiscard]] std::span<const Block> loops() const { return loops_; }
  [[nodiscard]] std::uint32_t max_depth() const { return max_depth_; }

 private:
  [[nodiscard]] bool continues_itself(Block block) const { return nodes_[block.index()].continues_itself; }

  struct Node {
    Block construct;
    Block loop;
    Block breakable;
    Block header_of_merge;
    bool continues_itself = false;
    bool in_continue = false;
    bool is_continue_target = false;
  };
  std::vector<Node> nodes_;
  std::vector<Block> loops_;
  std::uint32_t max_depth_ = 0;
};

struct FunctionAnalyses {
  std::optional<BlockOrder> order;
  std::optional<Dominance> dominance;
  std::optional<Nesting> nesting;
};

// What is still valid after a pass made progress. Dominance and nesting are indexed by the block order.
enum class Preserves : std::uint8_t {
  nothing = 0,
  block_order = 1,
  dominance = block_order | 2,
  loops = block_order | 4,
  control_flow = dominance | loops,
};

// The references last until invalidate(). A pass that edits edges may go on reading them as they were.
const BlockOrder& block_order(Function function);
const Dominance& dominance(Function function);
const Nesting& nesting(Function function);
void invalidate(Function function, Preserves preserved = Preserves::nothing);

// The functions, callees before callers. Throws InvalidModule on recursion.
std::vector<Function> callees_first(Module& module);

}  // namespace hone::ir
