#include "ir/analysis/trip_count.hpp"

#include "ir/analysis/exits.hpp"
#include "ir/fold/fold.hpp"

namespace hone::ir {
namespace {

constexpr std::size_t max_values = 32;
constexpr int max_tests = 4;

// The values that one condition depends on, if those are constants, the header's phis and arithmetic on them.
class Counters {
 public:
  Counters(Block header, Block entry, Block latch) : header_(header), entry_(entry), latch_(latch) {}

  // How many times the condition differs from `leaves_on` before it first equals it.
  std::optional<std::uint32_t> count_until(Value condition, bool leaves_on, std::uint32_t max_count) {
    const std::optional<std::size_t> test = add(condition, 0);
    if (!test) return {};
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      if (!nodes_[i].value.is(Op::Phi)) continue;
      const std::optional<std::size_t> next = add(Phi(nodes_[i].value).incoming(latch_), 0);
      if (!next) return {};
      nodes_[i].operands.push_back(*next);
    }
    for (std::uint32_t count = 0; count <= max_count; ++count) {
      if (!evaluate_all()) return {};
      if ((nodes_[*test].lanes[0] != 0) == leaves_on) return count;
      advance();
    }
    return {};
  }

 private:
  struct Node {
    Value value;
    Lanes lanes;
    SmallVector<std::size_t, 4> operands;
  };

  static bool names_a_component(Value value) {
    const auto is_in_vector = [](auto access) {
      return access && access.depth() == 1 && access.composite().type().is_vector() &&
             access.index() < std::min(access.composite().type().components(), Lanes::capacity);
    };
    return is_in_vector(value.as<Extract>()) || is_in_vector(value.as<Insert>());
  }

  static std::optional<Lanes> compute(Value value, std::span<const Lanes> inputs) {
    if (const auto extract = value.as<Extract>()) return Lanes{{inputs[0][extract.index()]}, 1, 1, inputs[0].width};
    if (!value.is(Op::CompositeInsert)) return evaluate(value.op(), value.type(), inputs, value.flags());
    Lanes result = inputs[1];
    result.bits[Insert(value).index()] = inputs[0][0];
    return result;
  }

  std::optional<std::size_t> add(Value value, std::size_t depth) {
    const auto known = std::ranges::find(nodes_, value, &Node::value);
    if (known != nodes_.end()) return known - nodes_.begin();
    if (nodes_.size() + depth >= max_values) return {};
    Node node{value, {}, {}};
    if (value.is_constant() || (value.is(Op::Phi) && value.block() == header_)) {
      const std::optional<Lanes> start = lanes_of(value.is(Op::Phi) ? Phi(value).incoming(entry_) : value);
      if (!start) return {};
      node.lanes = *start;
    } else {
      if (!is_pure(value.op()) || value.operand_count() > 4 || value.is_pinned()) return {};
      if (value.first_literal() < value.operand_count() && !names_a_component(value)) return {};
      for (std::uint32_t i = 0; i < value.first_literal(); ++i) {
        const std::optional<std::size_t> operand = add(value.operand(i), depth + 1);
        if (!operand) return {};
        node.operands.push_back(*operand);
      }
    }
    nodes_.push_back(node);
    return nodes_.size() - 1;
  }

  bool evaluate_all() {
    std::array<Lanes, 4> inputs;
    for (Node& node : nodes_) {
      if (!is_pure(node.value.op())) continue;
      for (std::size_t i = 0; i < node.operands.size(); ++i) inputs[i] = nodes_[node.operands[i]].lanes;
      const auto result = compute(node.value, std::span(inputs).first(node.operands.size()));
      if (!result) return false;
      node.lanes = *result;
    }
    return true;
  }

  // All phis take their next values at once.
  void advance() {
    next_.clear();
    for (const Node& node : nodes_)
      if (node.value.is(Op::Phi)) next_.push_back(nodes_[node.operands[0]].lanes);
    std::size_t taken = 0;
    for (Node& node : nodes_)
      if (node.value.is(Op::Phi)) node.lanes = next_[taken++];
  }

  Block header_;
  Block entry_;
  Block latch_;
  std::vector<Node> nodes_;
  std::vector<Lanes> next_;
};

}  // namespace

std::optional<TripCount> find_trip_count(Block header, std::uint32_t max_count) {
  const Function function = header.function();
  const BlockOrder& order = block_order(function);
  const Nesting& nest = nesting(function);
  const Block latch = order.latch(header);
  const Block merge = header.merge();
  int tests = 0;
  for (const Block exit : order.predecessors(merge)) {
    // Either the branch itself leaves, or it enters an arm that is one block ending in a break.
    const bool is_arm = exit.terminator().is(Op::Branch) && order.predecessors(exit).size() == 1;
    const Block test = is_arm ? order.predecessors(exit)[0] : exit;
    const auto branch = test.terminator().as<ConditionalBranch>();
    if (!branch || !order.is_reachable(test) || !dominance(function).dominates(test, latch)) continue;
    if (test != header && (nest.construct(test) != header || test.is_loop_header() ||
                           (test.merge_instruction() && !merge_is_reached_plainly(test, order, nest))))
      continue;
    const Block leave = is_arm ? exit : merge;
    const bool leaves_on = branch.if_true() == leave;
    const Block stay = branch.target(!leaves_on);
    if (stay == leave || ++tests > max_tests) break;
    Counters counters(header, order.predecessors(header).front(), latch);
    if (const auto count = counters.count_until(branch.condition(), leaves_on, max_count))
      return TripCount{test, stay, leave, *count};
  }
  return {};
}

}  // namespace hone::ir
