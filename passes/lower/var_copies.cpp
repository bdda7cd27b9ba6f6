// Replaces each copy of memory by loads and stores of its leaves. A copy is an OpCopyMemory, or the store of an
// aggregate that was loaded, perhaps through OpCopyLogical. Any other OpCopyLogical is rebuilt member by member.
//
//   struct { float x; int y[2]; } a, b;
//   a = b;    =>    x = b.x; y0 = b.y[0]; y1 = b.y[1];
//                   a.x = x; a.y[0] = y0; a.y[1] = y1;
#include "passes/lower/var_copies.hpp"

#include "ir/memory.hpp"
#include "ir/pass.hpp"
#include "passes/passes.hpp"

namespace hone::passes {

using namespace ir;

namespace {

// A larger copy stays as it is, as do all copies once this many scalars, beyond the input's size, have been split.
constexpr std::uint32_t max_scalars = 1024;
constexpr std::uint64_t base_budget = 1 << 17;

// Gives false, and takes nothing from the budget, for a copy that must stay whole.
bool pay_to_split(Type type, std::uint64_t& budget) {
  if (!type || (type.is(Op::TypeStruct) && !type.length())) return false;
  if (type.scalar_count() > std::min<std::uint64_t>(max_scalars, budget)) return false;
  budget -= type.scalar_count();
  return true;
}

// Physical pointers need an alignment, which is known for the whole but not for a leaf.
bool has_leaf_access(Value pointer) {
  return pointer.type().is(Op::TypePointer) && pointer.type().storage_class() != StorageClass::PhysicalStorageBuffer;
}

struct Leaf {
  Deref target;
  Value value;
};

std::size_t next_wildcard(const Deref& pattern, std::size_t from) {
  while (from < pattern.steps().size() && pattern.steps()[from].kind != DerefStep::Kind::wildcard) ++from;
  return from;
}

// Takes `built`, which has replayed as many steps of `pattern` as it has, up to the pattern's next wildcard.
Deref follow_to_wildcard(Deref built, const Deref& pattern) {
  const std::size_t end = next_wildcard(pattern, built.steps().size());
  while (built.steps().size() < end) built = built.follow(pattern.prefix(built.steps().size() + 1));
  return built;
}

class LeafLoader {
 public:
  LeafLoader(Builder& builder, const Deref& target, const Deref& source)
      : builder_(builder), target_(target), source_(source) {
    load(target.prefix(0), source.prefix(0));
  }

  std::vector<Leaf> leaves;

 private:
  void load(const Deref& target_so_far, const Deref& source_so_far) {
    const Deref target = follow_to_wildcard(target_so_far, target_);
    const Deref source = follow_to_wildcard(source_so_far, source_);
    const bool at_wildcard = source.steps().size() < source_.steps().size();
    if (!at_wildcard && !source.type().is_aggregate()) {
      leaves.push_back({target, builder_.load(source.pointer(builder_))});
      return;
    }
    for (Word i = 0; i < source.type().length(); ++i) load(target.child(i), source.child(i));
  }

  Builder& builder_;
  const Deref& target_;
  const Deref& source_;
};

void store_leaves(Builder& builder, const std::vector<Leaf>& leaves) {
  for (const Leaf& leaf : leaves) builder.store(leaf.target.pointer(builder), leaf.value);
}

Value rebuild(Builder& builder, Type type, Value source) {
  if (source.type() == type) return source;
  Values members;
  for (Word i = 0; i < type.length(); ++i)
    members.push_back(rebuild(builder, type.element(i), builder.extract(source, i)));
  return builder.construct(type, members);
}

bool lower_copy_memory(Builder& builder, CopyMemory copy, std::uint64_t& budget) {
  const Value target = copy.target();
  const Value source = copy.source();
  if (!copy.target_operands().are_only_hints() || !copy.source_operands().are_only_hints() ||
      !has_leaf_access(target) || !has_leaf_access(source) || !pay_to_split(source.type().pointee(), budget))
    return false;
  copy_leaves(builder, Deref(target), Deref(source));
  builder.erase(copy);
  return true;
}

bool lower_aggregate_store(Builder& builder, Store store, IdMap<std::uint32_t>& uses, std::uint64_t& budget) {
  const Value stored = store.value();
  const auto load = (stored.is(Op::CopyLogical) ? Unary(stored).source() : stored).as<Load>();
  if (!load || !load.type().is_aggregate()) return false;
  for (const Access access : {Access(load), Access(store)})
    if (!access.memory_operands().are_only_hints() || !has_leaf_access(access.pointer())) return false;
  if (!pay_to_split(load.type(), budget)) return false;

  // The leaves are read where the whole was, since the source may change before the store.
  Builder reader = Builder::replacing(load);
  const Deref target(store.pointer());
  const Deref source(load.pointer());
  store_leaves(builder, LeafLoader(reader, target, source).leaves);
  builder.erase(store);
  if (--uses[stored] != 0) return true;
  stored.erase();
  if (stored != load && --uses[load] == 0) load.erase();
  return true;
}

}  // namespace

// All loads come before the first store, so source and target may overlap.
void copy_leaves(Builder& builder, const Deref& target, const Deref& source) {
  store_leaves(builder, LeafLoader(builder, target, source).leaves);
}

bool lower_var_copies(Module& module) {
  std::uint64_t budget = base_budget + module.input_size;
  IdMap<std::uint32_t> uses(module);
  for (const Function function : module.functions()) count_uses(function, uses);
  const bool lowered = for_each_instruction(module, Preserves::control_flow, [&](Builder& builder, Instruction copy) {
    if (copy.is(Op::CopyMemory)) return lower_copy_memory(builder, CopyMemory(copy), budget);
    return copy.is(Op::Store) && lower_aggregate_store(builder, Store(copy), uses, budget);
  });
  const bool rebuilt = lower_instructions(
      module, [&](Instruction copy) { return copy.is(Op::CopyLogical) && pay_to_split(copy.type(), budget); },
      [](Builder& builder, Instruction copy) -> Lowered {
        return rebuild(builder, copy.type(), Unary(copy).source());
      });
  return lowered || rebuilt;
}

}  // namespace hone::passes
