// Copying between modules.
#include "ir/analysis/structure.hpp"

namespace hone::ir {
namespace {

// The first instruction of a copy stands for all that were erased.
constexpr Id erased = 1;

}  // namespace

Module::Module(const Module& other) : Module() {
  static_cast<ModuleHeader&>(*this) = other;
  variable_witnesses = other.variable_witnesses;
  tables_ = other.tables_;
  arena_.max_bytes = other.arena_.max_bytes;
  arena_.expect(other.arena_.size());
  records_.reserve(other.records_.capacity());
  const auto originals = std::span(other.records_).subspan(1);
  for (const Record* const source : originals) copy_details(*source, add_record(source->op, nullptr, source->count));

  const auto twin_of = [&](const Record* original) { return records_[original->id]; };
  for (const Record* const source : originals) {
    Record& record = *twin_of(source);
    record.type = twin_of(source->type);
    record.parent = twin_of(source->parent);
    record.next = twin_of(source->next);
    record.previous = twin_of(source->previous);
    if (source->family != &other.root_->childless) {
      Family& family = own_family(record);
      family.first_child = twin_of(source->family->first_child);
      family.last_child = twin_of(source->family->last_child);
    }
    for (std::uint32_t i = 0; i < source->count; ++i) {
      const Operand item = source->operands[i];
      std::construct_at(record.operands + i, item.is_literal() ? item : Operand(Instruction(this, item.word())));
    }
    if (!(source->marks & Record::replaced)) continue;
    record.marks |= Record::replaced;
    record.replacement = twin_of(source->replacement);
  }
}

Instruction Module::twin_of(Instruction original, const IdMap<Id>& new_ids) {
  const Id known = new_ids.get(original.current());
  return {this, known || !original ? known : erased};
}

Module Module::copy_declarations(IdMap<Id>& new_ids) {
  Module copy;
  copy.arena_.max_bytes = arena_.max_bytes;
  copy.create(Op::Nop);
  std::vector<Instruction> originals;
  for (Id id = 1; id < bound(); ++id) {
    const Instruction original(this, id);
    if (original.is_in_function()) continue;
    new_ids[original] = original.is_erased() ? erased : copy.create(original.op()).id();
    if (!original.is_erased()) originals.push_back(original);
  }
  const auto twin_of = [&](Instruction original) { return copy.twin_of(original, new_ids); };
  const auto renumber = [&](Id& id) { id = twin_of((*this)[id]).id(); };
  for (const Instruction original : originals) {
    const Instruction declared = twin_of(original);
    declared.set_operands(original.operands());
    declared.map_operands(twin_of);
    declared.set_type(Type(twin_of(original.type())));
    declared.record_->next = twin_of(original.next()).record_;  // of an annotation
    copy_details(*original.record_, *declared.record_);
  }

  static_cast<ModuleHeader&>(copy) = *this;
  // What was replaced is listed under its replacement already.
  std::erase_if(copy.globals, [&](Id id) { return records_[id]->op == Op::Nop; });
  for (std::vector<Id>* list : {&copy.execution_modes, &copy.source_notes, &copy.globals, &copy.function_ids})
    std::ranges::for_each(*list, renumber);
  for (EntryPoint& entry : copy.entry_points) {
    renumber(entry.function);
    std::ranges::for_each(entry.interface, renumber);
  }
  for (SourceLocation& location : copy.locations)
    for (Id* id : {&location.file, &location.debug_line, &location.debug_scope}) renumber(*id);
  copy.tables_.annotation_lists = tables_.annotation_lists;
  for (AnnotationList& list : copy.tables_.annotation_lists) renumber(list.newest);
  for (const InternSlot slot : tables_.interned)
    if (const Instruction shared(this, slot.id); !shared.is_erased()) copy.intern(copy[new_ids.get(shared)]);
  return copy;
}

Module Module::compacted() {
  IdMap<Id> new_ids(*this);
  Module copy = copy_declarations(new_ids);
  const Id first_code = copy.bound();
  const auto add = [&](Instruction original, Instruction parent) {
    const Instruction twin = copy.clone(original);
    new_ids[original] = twin.id();
    copy.link(twin, parent);
    return twin;
  };
  for (const Function function : functions()) {
    for (const Block block : block_order(function).blocks()) {
      const Instruction label = add(block, copy.twin_of(function, new_ids));
      for (const Instruction instruction : block.instructions()) add(instruction, label);
    }
  }
  // So far the code names this module's instructions.
  for (Id id = first_code; id < copy.bound(); ++id) {
    const Instruction twin(&copy, id);
    twin.set_type(Type(copy.twin_of(twin.type(), new_ids)));
    twin.map_operands([&](Instruction original) { return copy.twin_of(original, new_ids); });
  }
  return copy;
}

Instruction Module::import(Instruction foreign, Type type, const Operands& operands) {
  const Instruction copy = create(foreign.op(), type, operands);
  copy_details(*foreign.record_, *copy.record_);
  return copy;
}

}  // namespace hone::ir
