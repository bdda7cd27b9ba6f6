// Copying between modules.
#include "ir/module.hpp"

namespace hone::ir {

Module Module::copy_declarations(IdMap<Id>& new_ids) {
  Module copy;
  const Id erased = copy.create(Op::Nop).id();
  std::vector<Id> originals;
  for (Id id = 1; id < bound(); ++id) {
    const Instruction original(this, id);
    if (original.is_in_function()) continue;
    new_ids[original] = original.is_erased() ? erased : copy.create(Op::Nop).id();
    if (!original.is_erased()) originals.push_back(id);
  }
  const auto renumber = [&](Id& id) {
    const Id known = new_ids.get((*this)[id]);
    id = known || !id ? known : erased;
  };
  for (const Id id : originals) {
    const Instruction original(this, id);
    Operands operands = original.operands();
    for (std::size_t i = 0; i < operands.size(); ++i)
      if (!operands.is_literal(i)) renumber(operands.words_[i]);
    const Instruction declared(&copy, new_ids.get(original));
    declared.set_operands(operands);
    Record& record = declared.record();
    record = {.op = original.op(),
              .flags = original.flags(),
              .type = records_[id].type,
              .operands = record.operands,
              .count = record.count,
              .marks = records_[id].marks,
              .literals = record.literals,
              .next = records_[id].next,  // of an annotation
              .annotations = records_[id].annotations,
              .location = original.location()};
    renumber(record.type);
    renumber(record.next);
  }

  static_cast<ModuleHeader&>(copy) = *this;
  // What was replaced is listed under its replacement already.
  std::erase_if(copy.globals, [&](Id id) { return records_[id].op == Op::Nop; });
  for (std::vector<Id>* list : {&copy.execution_modes, &copy.source_notes, &copy.globals, &copy.function_ids})
    std::ranges::for_each(*list, renumber);
  for (EntryPoint& entry : copy.entry_points) {
    renumber(entry.function);
    std::ranges::for_each(entry.interface, renumber);
  }
  for (SourceLocation& location : copy.locations)
    for (Id* id : {&location.file, &location.debug_line, &location.debug_scope}) renumber(*id);
  copy.annotation_lists_ = annotation_lists_;
  for (AnnotationList& list : copy.annotation_lists_) renumber(list.newest);
  copy.max_bytes_ = max_bytes_;
  for (const InternSlot slot : interned_)
    if (const Instruction shared(this, slot.id); !shared.is_erased()) copy.intern(copy[new_ids.get(shared)]);
  return copy;
}

Instruction Module::import(Instruction foreign, Type type, const Operands& operands) {
  const Instruction copy = create(foreign.op(), type, operands);
  const Record& source = foreign.record();
  Record& target = copy.record();
  target.flags = source.flags;
  target.marks = source.marks & ~std::uint32_t{Record::has_spare_operands};
  target.annotations = source.annotations;
  target.location = source.location;
  return copy;
}

}  // namespace hone::ir
