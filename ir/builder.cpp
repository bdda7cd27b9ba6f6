#include "ir/builder.hpp"

#include "ir/deref.hpp"
#include "ir/fold/fold.hpp"

namespace hone::ir {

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
  if (instruction.block() && instruction.block() != cursor.block() && has_trait(instruction.op(), trait::convergent))
    throw InvalidModule(std::string("Op") + name_of(instruction.op()) + " is convergent, and may not leave its block");
  if (instruction.block()) Module::unlink(instruction);
  instruction.module().link(instruction, cursor.block(), cursor.next());
}

Instruction Builder::insert(Instruction detached) {
  module.link(detached, cursor.block(), cursor.next());
  return detached;
}

Flags Builder::inherited_flags(Instruction original) {
  Flags inherited = flag::fast_math_mode;
  if (is_pure(original.op())) inherited |= flag::no_contraction;
  // A struct's members each have a precision of their own.
  if (!original.type().without_arrays().is(Op::TypeStruct)) inherited |= flag::relaxed_precision;
  return original.flags() & inherited;
}

Flags Builder::flags_for(Instruction made) const {
  if (!made.type() || made.type().is(Op::TypeVoid)) return 0;
  const Flags wanted = made.type().scalar().is_bool() ? flags & ~flag::relaxed_precision : flags;
  if (!(wanted & flag::fast_math) && !module.float_rules.has_fast_math_default) return wanted;
  const Flags others = wanted & ~flag::fast_math_mode;
  if (!touches_floats(made)) return others;
  // A permission covers each operand whole. What only moves values gains nothing by one, and may be given more to
  // look at than the original had: the other lanes of a vector, or the arm that a phi did not take.
  const bool only_moves = has_trait(made.op(), trait::rearranges) || made.is(Op::Select) || made.is(Op::Load) ||
                          DynamicComponent::matches(made.op());
  return only_moves ? (others & ~flag::no_contraction) | flag::fast_math : wanted;
}

Instruction Builder::emit(Op op, Type type, const Operands& operands) {
  const Instruction instruction = module.create(op, type, operands);
  instruction.set_location(location);
  if (flags || module.float_rules.has_fast_math_default) instruction.set_flags(flags_for(instruction));
  return insert(instruction);
}

void Builder::erase(Instruction instruction) {
  if (cursor.next() == instruction) cursor = Cursor::after(instruction);
  instruction.erase();
}

void Builder::replace(Instruction instruction, Value value) {
  // Nothing may go among the phis, so there replace_with() finds the place.
  if (!cursor.next().is(Op::Phi)) value = stand_in_for(instruction, value);
  if (cursor.next() == instruction) cursor = Cursor::after(instruction);
  instruction.replace_with(value);
}

Value Builder::stand_in_for(Value original, Value value) {
  if (!original.has_flag(flag::non_uniform) || value.has_flag(flag::non_uniform) || value.is_constant()) return value;
  // A copy of a pointer is no memory object declaration, which calls and ray queries want.
  if (value.is_variable()) return value;
  const bool is_pointer_parameter = value.is(Op::FunctionParameter) && value.type().is_pointer();
  const Value marked = is_pointer_parameter     ? value
                       : is_access_chain(value) ? insert(module.clone(value))
                                                : emit(Op::CopyObject, value.type(), {value});
  marked.set_flags(marked.is(Op::CopyObject) ? Flags{flag::non_uniform} : marked.flags() | flag::non_uniform);
  return marked;
}

Value Builder::compute(Op op, Type type, std::span<const Value> operands) {
  if (const Value folded = fold(op, type, operands, flags)) return folded;
  return emit(op, type, Operands::of(operands));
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
    if (const auto parts = composite.as<Construct>();
        parts && parts.has_a_part_for_each_element() && !parts.has_flag(flag::non_uniform))
      element = parts.part(path[0]);
    if (!element) break;
    composite = element;
  }
  if (path.empty()) return composite;
  return emit(Op::CompositeExtract, composite.type().at(path), Operands{composite}.add_literals(path));
}

Value Builder::insert_element(Value composite, Value element, std::span<const Word> path) {
  if (path.empty()) return element;
  return emit(Op::CompositeInsert, composite.type(), Operands{element, composite}.add_literals(path));
}

Value Builder::construct(Type type, std::span<const Value> parts) {
  return compute(Op::CompositeConstruct, type, parts);
}

Value Builder::shuffle(Value a, Value b, std::span<const Word> components) {
  const Type type = module.vector_type(a.type().scalar(), static_cast<Word>(components.size()));
  return emit(Op::VectorShuffle, type, Operands{a, b}.add_literals(components));
}

Variable Builder::local_variable(Type type, Value initializer) {
  Operands operands{Literal(StorageClass::Function)};
  if (initializer) operands.add(initializer);
  const Variable variable(module.create(Op::Variable, module.pointer_type(StorageClass::Function, type), operands));
  const Type innermost = type.without_arrays();
  if (innermost.is_pointer() && innermost.storage_class() == StorageClass::PhysicalStorageBuffer)
    variable.decorate(Decoration::AliasedPointer);
  move_to(variable, Cursor::before_block(cursor.block().function().entry()));
  return variable;
}

Value Builder::access_chain(Value base, std::span<const Value> indices) {
  if (indices.empty()) return base;
  Type type = base.type().pointee();
  for (const Value index : indices) type = type.indexed_by(index);
  const Type pointer = module.pointer_type(base.type().storage_class(), type);
  const Value chain = emit(Op::AccessChain, pointer, Operands{base}.add_ids(indices));
  chain.set_flags(base.flags() & flag::non_uniform);
  return chain;
}

Value Builder::load(Value pointer, const MemoryOperands& memory) {
  Operands operands{pointer};
  memory.append_to(operands, true);
  return emit(Op::Load, pointer.type().pointee(), operands);
}

Instruction Builder::store(Value pointer, Value value, const MemoryOperands& memory) {
  Operands operands{pointer, value};
  memory.append_to(operands, false);
  return emit(Op::Store, {}, operands);
}

Phi Builder::phi(Block block, Type type, std::initializer_list<Phi::Entry> entries) {
  Operands operands;
  for (const auto& [value, from] : entries) operands.add(value).add(from);
  const Phi result(module.create(Op::Phi, type, operands));
  move_to(result, Cursor::before_block(block));
  return result;
}

Instruction Builder::branch(Block target) { return emit(Op::Branch, {}, {target}); }

Instruction Builder::branch_if(Value condition, Block if_true, Block if_false) {
  return emit(Op::BranchConditional, {}, {condition, if_true, if_false});
}

Instruction Builder::selection_merge(Block merge) {
  return emit(Op::SelectionMerge, {}, {merge, Literal(spv::SelectionControlMask::MaskNone)});
}

Instruction Builder::loop_merge(Block merge, Block continue_target) {
  return emit(Op::LoopMerge, {}, {merge, continue_target, Literal(spv::LoopControlMask::MaskNone)});
}

void Builder::breakable_region(Block body, Block merge) {
  selection_merge(merge);
  emit(Op::Switch, {}, {module.uint_constant(0), body});
}

}  // namespace hone::ir
