// Turns copies and initializers into the loads and stores that the other steps understand.
#include "ir/memory.hpp"
#include "ir/pass.hpp"
#include "passes/lower/int64/steps.hpp"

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

// What a chain's last index selects from; null for any other instruction.
Type type_of_last_indexed(Value chain) {
  const bool is_untyped = chain.is(Op::UntypedAccessChainKHR) || chain.is(Op::UntypedInBoundsAccessChainKHR);
  const std::uint32_t first = is_untyped ? 2 : 1;
  if ((!is_untyped && !ir::is_access_chain(chain)) || chain.operand_count() <= first) return Type(chain.module()[0]);
  Type type = is_untyped ? Type(chain.operand(0)) : chain.operand(0).type().pointee();
  for (std::uint32_t i = first; i + 1 < chain.operand_count(); ++i)
    type = type.element(static_cast<Word>(chain.operand(i).bits().value_or(0)));
  return type;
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
    if (!load.is(Op::Load) || !is_wide(load.type())) return false;
    Value chain = load.operand(0);
    while (chain.is(Op::CopyObject)) chain = chain.operand(0);
    if (!chain.type().is_pointer() || chain.type().storage_class() != ir::StorageClass::PushConstant) return false;
    const Type vector = type_of_last_indexed(chain);
    if (!vector.is_vector() || vector.scalar() != load.type()) return false;
    const Value index = chain.operand(chain.operand_count() - 1);
    if (index.is_constant()) return false;

    const Value to_vector = builder.insert(builder.module.clone(chain));
    --to_vector.record().count;
    if (chain.type().pointee()) to_vector.set_type(builder.module.pointer_type(ir::StorageClass::PushConstant, vector));
    const Value whole = builder.load(to_vector);
    whole.set_type(vector);
    builder.replace(load, builder.compute(Op::VectorExtractDynamic, load.type(), {whole, index}));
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
  for (const ir::EntryPoint& entry : module.entry_points) {
    if (!is_never_listed && !std::ranges::count(entry.interface, variable.id())) continue;
    if (variable.type().storage_class() == ir::StorageClass::Output && shares_outputs(entry.model))
      refuse(variable, "the initializer of an output that invocations share cannot become code");
    store_in(ir::Function(module[entry.function]).entry());
  }
}

}  // namespace hone::passes::int64
