#include "passes/opt/simplify/known_memory.hpp"

#include "ir/memory.hpp"

namespace hone::passes {

using namespace ir;

namespace {

// A fact older than this many writes is given up, which keeps the pass linear.
constexpr int max_writes_checked = 32;

}  // namespace

std::uint32_t* KnownMemory::log_for(Value pointer) {
  const Value root = root_of(pointer);
  switch (pointer.type().storage_class()) {
    case StorageClass::Function:
    case StorageClass::Private:
    case StorageClass::Output: return root.is(Op::Variable) ? &last_write_to_[root] : nullptr;
    default: return &last_buffer_write_;
  }
}

void KnownMemory::note_change(Value pointer) {
  anything_changed_ = ++now_;
  std::uint32_t* const newest = log_for(pointer);
  if (!newest) {
    everything_changed_ = now_;
    return;
  }
  log_.push_back({pointer, now_, *newest});
  *newest = static_cast<std::uint32_t>(log_.size() - 1);
}

void KnownMemory::note_write(Instruction instruction) {
  if (instruction.is(Op::Store) && !is_ordered_access(instruction)) return note_change(Store(instruction).pointer());
  anything_changed_ = shared_changed_ = ++now_;
  if (!is_known(instruction.op())) globals_changed_ = now_;
  instruction.for_each_operand([&](Value operand) {
    if (operand.type().is_pointer() && is_invocation_private(operand)) note_change(operand);
  });
}

Value KnownMemory::content(Value pointer, Block block, const Dominance& tree) {
  const Fact fact = facts_.get(pointer);
  if (fact.time <= everything_changed_) return {};
  const StorageClass storage = pointer.type().storage_class();
  const std::uint32_t* const newest = log_for(pointer);
  if (!newest && fact.time <= anything_changed_) return {};
  if (storage != StorageClass::Function &&
      fact.time <= (storage == StorageClass::Private ? globals_changed_ : shared_changed_))
    return {};
  Module& module = pointer.module();
  if (!tree.dominates(Block(module[fact.block]), block)) return {};
  int checked = 0;
  for (std::uint32_t at = newest ? *newest : 0; log_[at].time > fact.time; at = log_[at].previous)
    if (++checked > max_writes_checked || may_alias(log_[at].pointer.current(), pointer)) return {};
  return module[fact.content];
}

}  // namespace hone::passes
