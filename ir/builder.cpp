#include "ir/builder.hpp"

#include "ir/deref.hpp"
#include "ir/fold/fold.hpp"

namespace hone::ir {
namespace {

Words ids_of(std::span<const Value> values) {
  Words ids;
  for (const Value value : values) ids.push_back(value.id());
  return ids;
}

void append_alignment(Words& operands, Word alignment) {
  if (alignment) operands.append(std::array{static_cast<Word>(spv::MemoryAccessMask::Aligned), alignment});
}

}  // namespace

Cursor Cursor::after_phis(Block block) {
  Instruction next = block.first();
  while (next.is(Op::Phi) || next.is_variable()) next = next.next();
  return {block, next};
}

Cursor Cursor::after_declarations(Block block) {
  Instruction next = after_phis(block).next();
  while (is_debug(next.op())) next = next.next();
  return {block, next};
}

Cursor Cursor::before_exit(Block block) {
  const Instruction merge = block.merge_instruction();
  return {block, merge ? merge : block.terminator()};
}

void move_to(Instruction instruction, Cursor cursor) {
  if (cursor.next() == instruction) return;
  Module& module = instruction.module();
  if (instruction.block()) module.unlink(instruction.id());
  module.link(instruction.id(), cursor.block().id(), cursor.next().id());
}

Instruction Builder::insert(Instruction detached) {
  module.link(detached.id(), cursor.block().id(), cursor.next().id());
  return detached;
}

Instruction Builder::emit(Op op, Type type, std::span<const Word> operands, LiteralMask literals) {
  const Instruction instruction = module.create(op, type.id(), operands, literals);
  instruction.record().location = location;
  if (flags && type && !type.is(Op::TypeVoid))
    instruction.set_flags(type.scalar().is_bool() ? flags & ~flag::relaxed_precision : flags);
  return insert(instruction);
}

void Builder::erase(Instruction instruction) {
  if (cursor.next() == instruction) cursor = Cursor::after(instruction);
  instruction.erase();
}

void Builder::replace(Instruction instruction, Value value) {
  if (cursor.next() == instruction) cursor = Cursor::after(instruction);
  instruction.replace_with(value);
}

Value Builder::keep_non_uniform(Value original, Value value) {
  if (!original.has_flag(flag::non_uniform) || value.has_flag(flag::non_uniform) || value.is_constant()) return value;
  // A copy of a pointer is no memory object declaration, which calls and ray queries want.
  if (value.is_variable()) return value;
  const bool is_pointer_parameter = value.is(Op::FunctionParameter) && value.type().is_pointer();
  const Value marked = is_pointer_parameter     ? value
                       : is_access_chain(value) ? insert(module.clone(value))
                                                : emit(Op::CopyObject, value.type(), std::array{value.id()});
  marked.set_flags(marked.is(Op::CopyObject) ? Flags{flag::non_uniform} : marked.flags() | flag::non_uniform);
  return marked;
}

Value Builder::compute(Op op, Type type, std::span<const Value> operands) {
  if (const Value folded = fold(op, type, operands, flags)) return folded;
  return emit(op, type, ids_of(operands));
}

Value Builder::compare(Op op, Value a, Value b) {
  return compute(op, module.vector_type(module.bool_type(), a.type().components()), {a, b});
}

Value Builder::select(Value condition, Value if_true, Value if_false) {
  if (const auto known = condition.splat_bits()) return *known ? if_true : if_false;
  if (if_true == if_false) return if_true;
  const Type type = if_true.type();
  if (type.is_vector() && !condition.type().is_vector() && !module.version_at_least(4)) {
    Values copies;
    for (Word i = 0; i < type.components(); ++i) copies.push_back(condition);
    condition = construct(module.vector_type(condition.type(), type.components()), copies);
  }
  return compute(Op::Select, type, {condition, if_true, if_false});
}

Value Builder::bitcast(Type type, Value value) {
  return value.type() == type ? value : compute(Op::Bitcast, type, {value});
}

Value Builder::extract(Value composite, std::span<const Word> path) {
  for (; !path.empty(); path = path.subspan(1)) {
    Value element = module.constant_element(composite, path[0]);
    if (composite.is(Op::CompositeConstruct) && composite.operand_count() == composite.type().length() &&
        !composite.has_flag(flag::non_uniform))
      element = composite.operand(path[0]);
    if (!element) break;
    composite = element;
  }
  if (path.empty()) return composite;
  Type type = composite.type();
  for (const Word index : path) type = type.element(index);
  Words operands{composite.id()};
  operands.append(path);
  return emit(Op::CompositeExtract, type, operands, literals_from(1));
}

Value Builder::insert_element(Value composite, Value element, std::span<const Word> path) {
  if (path.empty()) return element;
  Words operands{element.id(), composite.id()};
  operands.append(path);
  return emit(Op::CompositeInsert, composite.type(), operands, literals_from(2));
}

Value Builder::construct(Type type, std::span<const Value> parts) {
  return compute(Op::CompositeConstruct, type, parts);
}

Value Builder::shuffle(Value a, Value b, std::span<const Word> components) {
  Words operands{a.id(), b.id()};
  operands.append(components);
  const Type type = module.vector_type(a.type().scalar(), static_cast<Word>(components.size()));
  return emit(Op::VectorShuffle, type, operands, literals_from(2));
}

Value Builder::local_variable(Type type, Value initializer) {
  Words operands{static_cast<Word>(StorageClass::Function)};
  if (initializer) operands.push_back(initializer.id());
  const Value variable =
      module.create(Op::Variable, module.pointer_type(StorageClass::Function, type).id(), operands, 1);
  const Type innermost = type.without_arrays();
  if (innermost.is_pointer() && innermost.storage_class() == StorageClass::PhysicalStorageBuffer)
    variable.decorate(Decoration::AliasedPointer);
  move_to(variable, Cursor::before_block(cursor.block().function().entry()));
  return variable;
}

Value Builder::access_chain(Value base, std::span<const Value> indices) {
  if (indices.empty()) return base;
  Type type = base.type().pointee();
  Words operands{base.id()};
  for (const Value index : indices) {
    type = type.element(static_cast<Word>(index.bits().value_or(0)));
    operands.push_back(index.id());
  }
  const Value chain = emit(Op::AccessChain, module.pointer_type(base.type().storage_class(), type), operands);
  chain.set_flags(base.flags() & flag::non_uniform);
  return chain;
}

Value Builder::load(Value pointer, Word alignment) {
  Words operands{pointer.id()};
  append_alignment(operands, alignment);
  return emit(Op::Load, pointer.type().pointee(), operands, literals_from(1));
}

Instruction Builder::store(Value pointer, Value value, Word alignment) {
  Words operands{pointer.id(), value.id()};
  append_alignment(operands, alignment);
  return emit(Op::Store, {}, operands, literals_from(2));
}

Value Builder::phi(Block block, Type type, std::span<const Value> entries) {
  const Value result = module.create(Op::Phi, type.id(), ids_of(entries));
  move_to(result, Cursor::before_block(block));
  return result;
}

Instruction Builder::branch(Block target) { return emit(Op::Branch, {}, std::array{target.id()}); }

Instruction Builder::branch_if(Value condition, Block if_true, Block if_false) {
  return emit(Op::BranchConditional, {}, std::array{condition.id(), if_true.id(), if_false.id()}, literals_from(3));
}

Instruction Builder::selection_merge(Block merge) {
  return emit(Op::SelectionMerge, {}, std::array<Word, 2>{merge.id(), 0}, literals_from(1));
}

Instruction Builder::loop_merge(Block merge, Block continue_target) {
  return emit(Op::LoopMerge, {}, std::array<Word, 3>{merge.id(), continue_target.id(), 0}, literals_from(2));
}

void Builder::breakable_region(Block body, Block merge) {
  selection_merge(merge);
  emit(Op::Switch, {}, std::array{module.uint_constant(0).id(), body.id()});
}

}  // namespace hone::ir
