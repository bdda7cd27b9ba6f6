#include "ir/module.hpp"

namespace hone::ir {
namespace {

std::uint32_t bit_for(Decoration decoration) {
  const auto number = static_cast<Word>(decoration);
  return number < 32 ? 1U << number : 0;
}

}  // namespace

bool Instruction::has_decoration(Decoration decoration) const {
  if (!is_decorated()) return false;
  if (!bit_for(decoration)) return this->decoration(decoration).has_value();
  return module().tables_.annotation_lists[record_->annotations].decorations & bit_for(decoration);
}

std::optional<Word> Instruction::decoration(Decoration decoration) const {
  if (!is_decorated() || (bit_for(decoration) && !has_decoration(decoration))) return {};
  for (const Annotation annotation : annotations())
    if (!annotation.is_of_member() && annotation.says(decoration)) return annotation.value();
  return {};
}

bool Instruction::has_member_decoration(Decoration decoration) const {
  if (!is_annotated()) return false;
  if (bit_for(decoration))
    return module().tables_.annotation_lists[record_->annotations].member_decorations & bit_for(decoration);
  for (const Annotation annotation : annotations())
    if (annotation.is(Op::MemberDecorate) && annotation.says(decoration)) return true;
  return false;
}

std::optional<Word> Instruction::member_decoration(Word member, Decoration decoration) const {
  if (bit_for(decoration) && !has_member_decoration(decoration)) return {};
  for (const Annotation annotation : annotations())
    if (annotation.is(Op::MemberDecorate) && annotation.member() == member && annotation.says(decoration))
      return annotation.value();
  return {};
}

std::string Instruction::name() const {
  for (const Annotation annotation : annotations())
    if (annotation.is(Op::Name)) return annotation.text();
  return {};
}

void Instruction::annotate(Op op, const Operands& operands) const {
  const Annotation annotation(module().create(op, {}, operands));
  std::vector<Module::AnnotationList>& lists = module().tables_.annotation_lists;
  Module::AnnotationList list = lists[record_->annotations];
  annotation.record_->next = module()[list.newest].record_;
  list.newest = annotation.id();
  if (!annotation.is_name()) {
    edit().marks |= Record::decorated;
    if (!annotation.is_of_member()) list.decorations |= bit_for(annotation.kind());
    if (annotation.is(Op::MemberDecorate)) list.member_decorations |= bit_for(annotation.kind());
  }
  edit().annotations = static_cast<std::uint32_t>(lists.size());
  lists.push_back(list);
}

void Instruction::decorate(Decoration decoration, std::optional<Word> value) const {
  Operands operands{Literal(decoration)};
  if (value) operands.add(Literal(*value));
  annotate(Op::Decorate, operands);
}

void Instruction::decorate_member(Word member, Decoration decoration, std::optional<Word> value) const {
  Operands operands{Literal(member), Literal(decoration)};
  if (value) operands.add(Literal(*value));
  annotate(Op::MemberDecorate, operands);
}

void Instruction::copy_annotations(Instruction original) const {
  edit().annotations = original.record_->annotations;
  edit().marks = (record_->marks & ~Record::decorated) | (original.record_->marks & Record::decorated);
  set_flags(original.flags());
}

void Instruction::set_annotations(std::span<const Instruction> newest_first) const {
  edit().annotations = 0;
  edit().marks &= ~Record::decorated;
  for (std::size_t i = newest_first.size(); i-- > 0;) {
    const Instruction annotation = newest_first[i];
    annotate(annotation.op(), annotation.operands());
  }
}

}  // namespace hone::ir
