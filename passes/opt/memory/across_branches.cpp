// Follows a store along every path through the selections after it. A load that each path to it has stored for becomes
// a phi, and a store that each path from it overwrites goes.
//
//   a = 0;                               if (c) a = x; else a = y;
//   if (c) a = x; else a = y;      =>    b = c ? x : y;
//   b = a;
#include <unordered_map>

#include "ir/memory.hpp"
#include "ir/pass.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

using namespace ir;

// For the search from one access, which keeps the pass linear.
constexpr int max_steps = 256;

bool is_plain(Access access) {
  return access && !access.is_pinned() && !is_ordered_access(access) && root_of(access.pointer()).type().pointee();
}

// A narrower value would take a whole register, and masks, where memory holds it for nothing.
bool suits_a_phi(Type type) { return type.is_plain_data() && (type.width() >= 32 || type.width() == 1); }

bool same_address(Value a, Value b) { return a == b || (root_of(a) == root_of(b) && Deref(a) == Deref(b)); }

// Equal for equal addresses.
std::uint64_t hash_of_address(Value pointer) {
  std::uint64_t hash = 0;
  for (; is_access_chain(pointer); pointer = AccessChain(pointer).base())
    for (const Value index : AccessChain(pointer).indices())
      hash += index.bits().value_or(index.id() * 0x9e3779b9ULL) + 1;
  return hash << 24 ^ pointer.id();
}

// What memory holds for one load, found backwards from it. No loop is crossed.
class ContentSearch {
 public:
  ContentSearch(Load load, const BlockOrder& order) : load_(load), order_(order) {}

  // Null unless the paths to the load meet somewhere, and it is known on all of them.
  Value content() { return find(load_.block(), load_.previous()) && has_join_ ? build(load_.block()) : Value(); }

 private:
  struct Finding {
    Block block;
    Value content;  // null if it comes from the predecessors, until that is built
  };

  bool find(Block block, Instruction from) {
    if (std::ranges::count(findings_, block, &Finding::block)) return true;
    for (Instruction earlier = from; earlier; earlier = earlier.previous()) {
      if (!is_debug(earlier.op()) && ++steps_ > max_steps) return false;
      if (!has_side_effects(earlier)) continue;
      const auto store = earlier.as<Store>();
      if (!store || !is_plain(Access(store))) return false;
      if (same_address(store.pointer(), load_.pointer())) {
        findings_.push_back({block, store.value()});
        return store.value().type() == load_.type() && !may_have_no_effect(store) &&
               !is_only_for_its_store(store.value());
      }
      if (may_alias(store.pointer(), load_.pointer())) return false;
    }
    const std::span<const Block> predecessors = order_.predecessors(block);
    if (predecessors.empty() || block.is_loop_header()) return false;
    has_join_ |= predecessors.size() > 1;
    findings_.push_back({block, {}});
    return std::ranges::all_of(
        predecessors, [&](Block before) { return order_.is_reachable(before) && find(before, before.terminator()); });
  }

  Value build(Block block) {
    Value& content = std::ranges::find(findings_, block, &Finding::block)->content;
    if (content) return content;
    const std::span<const Block> predecessors = order_.predecessors(block);
    if (predecessors.size() == 1) return content = build(predecessors[0]);
    const Phi phi = Builder(block.module()).phi(block, load_.type());
    for (const Block before : predecessors) phi.add_entry(build(before), before);
    return content = phi;
  }

  Load load_;
  const BlockOrder& order_;
  SmallVector<Finding> findings_;
  int steps_ = 0;
  bool has_join_ = false;
};

// Whether every path from a store overwrites it before anything can read it.
class OverwriteSearch {
 public:
  explicit OverwriteSearch(Store store) : pointer_(store.pointer()) {}

  bool succeeds(Instruction from) {
    for (Instruction later = from; later; later = later.next()) {
      if (!is_debug(later.op()) && ++steps_ > max_steps) return false;
      if (!may_read(later.op()) && !may_write(later.op())) continue;
      const auto access = later.as<Access>();
      if (!is_plain(access)) return false;
      if (access.is(Op::Store) && same_address(access.pointer(), pointer_)) return true;
      if (access.is(Op::Load) && may_alias(access.pointer(), pointer_)) return false;
    }
    const Block block = from.block();
    bool result = !block.terminator().is(Op::Unreachable);
    block.for_each_successor([&](Block next) {
      result = result && next.index() > block.index();
      if (!result || std::ranges::count(seen_, next)) return;
      seen_.push_back(next);
      result = succeeds(next.first());
    });
    return result;
  }

 private:
  Value pointer_;
  SmallVector<Block> seen_;
  int steps_ = 0;
};

bool follow_stores(Function function) {
  const BlockOrder& order = block_order(function);
  if (order.size() == 1) return false;
  // Only an access that comes after a store to its address, in another block, is worth a search.
  std::unordered_map<std::uint64_t, Store> latest;
  std::vector<Store> repeated;
  bool progress = false;
  for (const Block block : order.blocks()) {
    for (const Instruction instruction : block.instructions()) {
      const auto access = instruction.as<Access>();
      if (!access || (access.is(Op::Load) && (latest.empty() || is_read_only(access.pointer()))) || !is_plain(access))
        continue;
      const std::uint64_t address = hash_of_address(access.pointer());
      const auto earlier = latest.find(address);
      const bool follows_store = earlier != latest.end() && earlier->second.block() != block;
      if (access.is(Op::Store)) {
        if (follows_store) repeated.push_back(earlier->second);
        latest[address] = Store(access);
      } else if (follows_store && suits_a_phi(access.type()) && order.is_reachable(block)) {
        const Value content = ContentSearch(Load(access), order).content();
        if (content) access.replace_with(content);
        progress |= static_cast<bool>(content);
      }
    }
  }
  for (const Store store : repeated) {
    if (!OverwriteSearch(store).succeeds(store.next())) continue;
    store.erase();
    progress = true;
  }
  return progress;
}

}  // namespace

bool opt_memory_across_branches(Module& module) {
  return for_each_function(module, Preserves::control_flow, follow_stores);
}

}  // namespace hone::passes
