// Turns copies and initializers into the loads and stores that the other steps understand.
#include "ir/memory.hpp"
#include "ir/pass.hpp"
#include "passes/int64/steps.hpp"

namespace hone::passes::int64 {
namespace {

using spv::MemoryAccessMask;

constexpr Word bit(MemoryAccessMask mask) { return static_cast<Word>(mask); }

// `scope` goes with the mask bit `scope_bit`.
Instruction emit_access(ir::Builder& builder, Op op, Type type, ir::Words operands, const MemoryAccess& access,
                        MemoryAccessMask scope_bit, Value scope) {
  const Word mask =
      access.plain_mask | (access.alignment ? bit(MemoryAccessMask::Aligned) : 0) | (scope ? bit(scope_bit) : 0);
  ir::LiteralMask literals = 0;
  for (const Word literal : {mask, access.alignment}) {
    if (!literal) continue;
    literals |= 1U << operands.size();
    operands.push_back(literal);
  }
  if (scope) operands.push_back(scope.id());
  return builder.emit(op, type, operands, literals);
}

}  // namespace

MemoryAccess::MemoryAccess(Instruction access, std::uint32_t& at) {
  if (at >= access.operand_count()) return;
  const Word mask = access.literal(at++);
  plain_mask = mask & (bit(MemoryAccessMask::Volatile) | bit(MemoryAccessMask::Nontemporal) |
                       bit(MemoryAccessMask::NonPrivatePointer));
  if (mask & bit(MemoryAccessMask::Aligned)) alignment = access.literal(at++);
  if (mask & bit(MemoryAccessMask::MakePointerAvailable)) available_scope = access.operand(at++);
  if (mask & bit(MemoryAccessMask::MakePointerVisible)) visible_scope = access.operand(at++);
}

Value MemoryAccess::load(ir::Builder& builder, Value pointer) const {
  return emit_access(builder, Op::Load, pointer.type().pointee(), {pointer.id()}, *this,
                     MemoryAccessMask::MakePointerVisible, visible_scope);
}

void MemoryAccess::store(ir::Builder& builder, Value pointer, Value value) const {
  emit_access(builder, Op::Store, {}, {pointer.id(), value.id()}, *this, MemoryAccessMask::MakePointerAvailable,
              available_scope);
}

void expand_vector_copies(ir::Module& module) {
  WideContents contents(module);
  ir::for_each_instruction(module, ir::Preserves::control_flow, [&](ir::Builder& builder, Instruction copy) {
    if (!copy.is(Op::CopyMemory)) return false;
    const Type target = copy.operand(0).type().pointee();
    const Type type = target ? target : copy.operand(1).type().pointee();
    // A lone integer may be a vector's component.
    if (!type || (!is_wide(type) && !contents.has_vector(type))) return false;
    std::uint32_t at = 2;
    const MemoryAccess writing(copy, at);
    const MemoryAccess reading = at < copy.operand_count() ? MemoryAccess(copy, at) : writing;
    const Value value = reading.load(builder, copy.operand(1));
    value.set_type(type);  // the source may be untyped
    writing.store(builder, copy.operand(0), value);
    builder.erase(copy);
    return true;
  });
}

void load_push_constant_vectors_whole(ir::Module& module) {
  ir::for_each_instruction(module, ir::Preserves::control_flow, [](ir::Builder& builder, Instruction load) {
    if (!load.is(Op::Load) || !is_wide(load.type()) || !ir::is_access_chain(load.operand(0)) ||
        load.operand(0).type().storage_class() != ir::StorageClass::PushConstant)
      return false;
    const ir::Deref path(load.operand(0));
    if (path.steps().empty() || path.steps().back().index.is_constant()) return false;
    const ir::Deref vector = path.prefix(path.steps().size() - 1);
    if (!vector.type().is_vector()) return false;
    const Value whole = builder.load(vector.pointer(builder));
    builder.replace(load, builder.compute(Op::VectorExtractDynamic, load.type(), {whole, path.steps().back().index}));
    return true;
  });
}

void move_initializer_to_code(Value variable) {
  ir::Module& module = variable.module();
  const std::uint32_t at = ir::initializer_position(variable);
  if (variable.operand_count() <= at) return;
  const Value initializer = variable.operand(at);
  variable.record().count = at;
  const auto store_in = [&](ir::Block block) {
    ir::Builder(module, ir::Cursor::after_phis(block)).store(variable, initializer);
  };
  if (variable.block()) return store_in(variable.block());
  const bool is_never_listed =
      variable.type().storage_class() == ir::StorageClass::Private && !module.version_at_least(4);
  for (const ir::EntryPoint& entry : module.entry_points)
    if (is_never_listed || std::ranges::count(entry.interface, variable.id()))
      store_in(ir::Function(module[entry.function]).entry());
}

}  // namespace hone::passes::int64
