// Reorders a block that keeps too many values alive, so that each is made just before it is needed. A GPU runs more
// invocations at once the fewer registers they take, and drivers start from the order that they are given.
//
//   a = fetch(0); b = fetch(1); c = fetch(2);         sum = fetch(0) * x;
//   sum = a * x + b * y + c * z;                =>    sum += fetch(1) * y; sum += fetch(2) * z;
#include <utility>

#include "ir/analysis/cost.hpp"
#include "ir/memory.hpp"
#include "ir/pass.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

using namespace ir;

// Fetches that start early hide each other's latency, which is worth more than a few registers. So a block must take
// more than this many, and be left with at most this share of them.
constexpr std::uint32_t crowded = 28;
constexpr double most_kept = 0.8;
// An instruction looks through its operands once for each, so this keeps the pass linear.
constexpr std::uint32_t max_operands = 64;

using Number = std::uint32_t;  // of a node, in the original order

struct Node {
  Instruction instruction;
  std::uint32_t registers = 0;
  std::uint32_t depth = 0;       // of the longest chain of operands in the block
  std::uint32_t first_user = 0;  // in Graph::users
  bool is_fixed = false;         // keeps its order among the others that are
  // These count down as instructions are placed.
  std::uint32_t uses = 0;     // in this block or any other
  std::uint32_t waiting = 0;  // operands in this block
  bool is_placed = false;
};

bool is_fixed(Instruction instruction) {
  if (instruction.is_pinned()) return true;
  if (const auto load = instruction.as<Load>()) return !is_constant_load(load);
  return !is_pure(instruction.op());
}

// The instructions of one block, and how they depend on each other.
struct Graph {
  struct User {
    Number node = 0;
    std::uint32_t next = 0;
  };

  // False for a block that calls, demotes or does something else unknown.
  bool read(Block source) {
    block = source;
    nodes.clear();
    const Instruction end = Cursor::before_exit(block).next();
    for (Instruction next = Cursor::after_phis(block).next(); next != end; next = next.next()) {
      if (!is_known(next.op()) || next.operand_count() > max_operands) return false;
      if (!is_debug(next.op())) nodes.push_back({next});
    }
    users.resize(1);
    for (Number number = 0; number < nodes.size(); ++number) {
      Node& node = nodes[number];
      numbers[node.instruction] = number + 1;
      node.is_fixed = is_fixed(node.instruction);
      for_each_source(number, [&](Number source) {
        users.push_back({number, std::exchange(nodes[source].first_user, static_cast<std::uint32_t>(users.size()))});
        node.depth = std::max(node.depth, nodes[source].depth + 1);
        ++node.waiting;
      });
    }
    return true;
  }

  template <class Visit>
  void for_each_source(Number number, Visit visit) const {
    nodes[number].instruction.for_each_operand([&](Value operand) {
      if (numbers.get(operand) && operand.block() == block) visit(numbers.get(operand) - 1);
    });
  }

  Block block;
  std::vector<Node> nodes;
  std::vector<User> users;
  IdMap<Number> numbers;  // from 1
};

// One order of a graph's instructions, and the most registers that it keeps alive.
class Schedule {
 public:
  static Schedule as_written(const Graph& graph) {
    Schedule schedule(graph);
    for (Number number = 0; number < graph.nodes.size(); ++number) schedule.place(number);
    return schedule;
  }

  static Schedule on_demand(const Graph& graph) {
    Schedule schedule(graph);
    for (Number number = 0; number < graph.nodes.size(); ++number)
      if (graph.nodes[number].is_fixed) schedule.demand(number);
    for (Number number = 0; number < graph.nodes.size(); ++number)
      if (!graph.nodes[number].first_user) schedule.demand(number);
    return schedule;
  }

  std::vector<Number> order;
  std::uint32_t peak = 0;

 private:
  explicit Schedule(const Graph& graph) : graph_(graph), nodes_(graph.nodes) {}

  void place(Number number) {
    Node& node = nodes_[number];
    node.is_placed = true;
    order.push_back(number);
    graph_.for_each_source(number, [&](Number source) {
      if (--nodes_[source].uses == 0) live_ -= nodes_[source].registers;
      if (nodes_[source].uses != 1) return;
      for (std::uint32_t at = nodes_[source].first_user; at; at = graph_.users[at].next)
        changed_.push_back(graph_.users[at].node);
    });
    if (node.uses) live_ += node.registers;
    peak = std::max(peak, live_);
    for (std::uint32_t at = node.first_user; at; at = graph_.users[at].next)
      if (--nodes_[graph_.users[at].node].waiting == 0) changed_.push_back(graph_.users[at].node);
  }

  // What frees as many registers as it takes is best done at once.
  void place_free_ones() {
    while (!changed_.empty()) {
      const Number number = changed_.back();
      changed_.pop_back();
      const Node& node = nodes_[number];
      if (node.is_placed || node.waiting || node.is_fixed) continue;
      std::uint32_t freed = 0;
      graph_.for_each_source(
          number, [&](Number source) { freed += --nodes_[source].uses == 0 ? nodes_[source].registers : 0; });
      graph_.for_each_source(number, [&](Number source) { ++nodes_[source].uses; });
      if (freed >= node.registers && freed != 0) place(number);
    }
  }

  // The deepest operand first, since nothing else is alive while that is computed.
  void demand(Number root) {
    for (SmallVector<Number, 64> pending{root}; !pending.empty();) {
      const Number number = pending.back();
      Number deepest = number;
      graph_.for_each_source(number, [&](Number source) {
        if (!nodes_[source].is_placed && (deepest == number || nodes_[source].depth > nodes_[deepest].depth))
          deepest = source;
      });
      if (deepest != number) {
        pending.push_back(deepest);
        continue;
      }
      pending.pop_back();
      if (nodes_[number].is_placed) continue;
      place(number);
      place_free_ones();
    }
  }

  const Graph& graph_;
  std::vector<Node> nodes_;
  std::vector<Number> changed_;  // may have become free
  std::uint32_t live_ = 0;
};

void reorder(const Graph& graph, const Schedule& schedule) {
  std::vector<Instruction> reports;
  for (const Instruction instruction : graph.block.instructions())
    if (instruction.is(Op::DebugValue)) reports.push_back(instruction);
  const Cursor end = Cursor::before_exit(graph.block);
  for (const Number number : schedule.order) move_to(graph.nodes[number].instruction, end);
  for (const Instruction report : reports) move_to(report, end);
}

// A quick look, which spares most shaders all the rest. It counts uniform values too.
bool may_be_crowded(Block block, IdMap<std::uint32_t>& held) {
  std::uint32_t live = 0;
  for (const Instruction instruction : block.reversed()) {
    if (is_debug(instruction.op())) continue;
    live -= held.get(instruction);
    if (instruction.is(Op::Phi)) break;
    instruction.for_each_operand([&](Value operand) {
      if (operand.block() == block && !held.get(operand)) live += held[operand] = registers_of(operand.type());
    });
    if (live > crowded) return true;
  }
  return false;
}

bool schedule_blocks(Function function) {
  IdMap<std::uint32_t> held(function.module());
  Graph graph;
  IdMap<std::uint32_t> uses;
  std::optional<Uniformity> uniformity;
  bool progress = false;
  for (const Block block : block_order(function).blocks()) {
    if (!may_be_crowded(block, held) || !graph.read(block)) continue;
    if (!uniformity) {
      uniformity.emplace(function);
      count_uses(function, uses);
    }
    for (Node& node : graph.nodes) {
      node.uses = uses.get(node.instruction);
      node.registers = registers_held(node.instruction, *uniformity);
    }
    const std::uint32_t before = Schedule::as_written(graph).peak;
    if (before <= crowded) continue;
    const Schedule schedule = Schedule::on_demand(graph);
    if (schedule.peak > most_kept * before) continue;
    reorder(graph, schedule);
    progress = true;
  }
  return progress;
}

}  // namespace

bool opt_schedule(Module& module) { return for_each_function(module, Preserves::control_flow, schedule_blocks); }

}  // namespace hone::passes
