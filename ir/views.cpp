#include "ir/views.hpp"

namespace hone::ir {
namespace {

using spv::MemoryAccessMask;

constexpr Word bit(MemoryAccessMask mask) { return static_cast<Word>(mask); }

}  // namespace

void throw_wrong_view(Instruction instruction) {
  throw InvalidModule(std::string("Op") + name_of(instruction.op()) + " is used as if it were another instruction");
}

Type AnyChain::type_after(std::uint32_t count) const {
  Type type = base_type();
  for (std::uint32_t step = starts_with_element() ? 1 : 0; step < count; ++step) type = type.indexed_by(index(step));
  return type;
}

MemoryOperands MemoryOperands::read(Instruction access, std::uint32_t& at) {
  if (at >= access.operand_count()) return {};
  MemoryOperands result{.mask = access.literal(at++)};
  if (result.mask & bit(MemoryAccessMask::Aligned)) result.alignment = access.literal(at++);
  if (result.mask & bit(MemoryAccessMask::MakePointerAvailable)) result.available_scope = access.operand(at++);
  if (result.mask & bit(MemoryAccessMask::MakePointerVisible)) result.visible_scope = access.operand(at++);
  return result;
}

void MemoryOperands::append_to(Operands& operands, bool is_load) const {
  constexpr Word without_operand =
      bit(MemoryAccessMask::Volatile) | bit(MemoryAccessMask::Nontemporal) | bit(MemoryAccessMask::NonPrivatePointer);
  const Value scope = is_load ? visible_scope : available_scope;
  Word written = mask & without_operand;
  if (alignment) written |= bit(MemoryAccessMask::Aligned);
  if (scope) written |= bit(is_load ? MemoryAccessMask::MakePointerVisible : MemoryAccessMask::MakePointerAvailable);
  if (written) operands.add(Literal(written));
  if (alignment) operands.add(Literal(alignment));
  if (scope) operands.add(scope);
}

MemoryOperands CopyMemory::target_operands() const {
  std::uint32_t at = 2;
  return MemoryOperands::read(*this, at);
}

// One set of operands stands for both sides.
MemoryOperands CopyMemory::source_operands() const {
  std::uint32_t at = 2;
  const MemoryOperands first = MemoryOperands::read(*this, at);
  return at < operand_count() ? MemoryOperands::read(*this, at) : first;
}

Value Phi::incoming(Block predecessor) const {
  for (std::uint32_t i = 0; i < entry_count(); ++i)
    if (from(i) == predecessor) return value(i);
  return Value();
}

void ConditionalBranch::swap_targets() const {
  // Their weights too, if they have any.
  for (std::uint32_t i = 1; i + 1 < operand_count(); i += 2) std::swap(slot(i), slot(i + 1));
}

Block Choice::target_for(Value value) const {
  const auto bits = value.bits();
  if (!bits) return {};
  if (const auto branch = as<ConditionalBranch>()) return branch.target(*bits != 0);
  for (const auto [constant, target] : Switch(*this).cases())
    if (constant.bits() == bits) return target;
  return Switch(*this).default_target();
}

}  // namespace hone::ir
