#include "passes/lower/int64/packed_types.hpp"

namespace hone::passes::int64 {
namespace {

using ir::Decoration;

constexpr Word slot_bytes = 16;

std::vector<ir::Annotation> oldest_first(Instruction annotated) {
  std::vector<ir::Annotation> annotations;
  for (const ir::Annotation annotation : annotated.annotations()) annotations.push_back(annotation);
  std::ranges::reverse(annotations);
  return annotations;
}

// `member` is given for a member annotation. The second half lies one slot on.
void copy_annotation(ir::Annotation annotation, Instruction target, std::optional<Word> member, Word half) {
  Operands operands;
  if (member) operands.add(Literal(*member));
  if (annotation.is_name() && half)
    operands.add_string(annotation.text() + "_z");
  else if (annotation.says(Decoration::Location))
    operands.add(Literal(annotation.kind())).add(Literal(annotation.value() + half));
  else if (annotation.says(Decoration::Offset))
    operands.add(Literal(annotation.kind())).add(Literal(annotation.value() + half * slot_bytes));
  else
    operands.add_all(annotation.operands(annotation.start()));
  target.annotate(annotation.op(), operands);
}

}  // namespace

void copy_annotations_to_half(Instruction original, Instruction target, Word half) {
  for (const ir::Annotation annotation : oldest_first(original)) copy_annotation(annotation, target, {}, half);
}

Word PackedTypes::member_index(Type original, Word member) const {
  Word index = member;
  for (Word earlier = 0; earlier < member; ++earlier) index += wide.is_triple(original.element(earlier));
  return index;
}

Type PackedTypes::half_type(Type type, Word half) {
  if (type.is(Op::TypeArray)) return module_.array_type(half_type(type.element(), half), type.length_constant());
  return module_.vector_type(module_.uint_type(), half ? 2 : 4);
}

Type PackedTypes::packed_vector(Word components, Slots slots) {
  const Type uvec4 = module_.vector_type(module_.uint_type(), 4);
  if (components == 2) return uvec4;
  // A vertex input cannot be a struct.
  if (components == 4 || slots == Slots::vertex_input)
    return module_.array_type(uvec4, module_.uint_constant(2), slots == Slots::uniform ? slot_bytes : 0);
  const Type halves = module_.create_struct(std::array{uvec4, half_type(uvec4, 1)});
  for (Word half = 0; half < 2 && slots == Slots::uniform; ++half)
    halves.decorate_member(half, Decoration::Offset, half * slot_bytes);
  return halves;
}

Type PackedTypes::packed_struct(Type original, Slots slots) {
  std::vector<Type> members;
  std::vector<Word> starts;
  for (Word i = 0; i < original.length(); ++i) {
    const Type member = original.element(i);
    starts.push_back(static_cast<Word>(members.size()));
    members.push_back(wide.is_triple(member) ? half_type(member, 0) : packed(member, slots));
    if (wide.is_triple(member)) members.push_back(half_type(member, 1));
  }
  const Type result = module_.create_struct(members);
  for (const ir::Annotation annotation : oldest_first(original)) {
    if (!annotation.is_of_member()) {
      copy_annotation(annotation, result, {}, 0);
    } else if (const Word member = annotation.member(); member < starts.size()) {
      copy_annotation(annotation, result, starts[member], 0);
      if (wide.is_triple(original.element(member))) copy_annotation(annotation, result, starts[member] + 1, 1);
    }
  }
  return result;
}

Type PackedTypes::packed(Type type, Slots slots) {
  if (!needs_packing(type)) return type;
  const auto variant = static_cast<std::size_t>(slots);
  if (const Type known = packed_[type][variant]) return known;
  Type result;
  if (type.is_vector()) {
    result = packed_vector(type.components(), slots);
  } else if (type.is(Op::TypeStruct)) {
    result = packed_struct(type, slots);
  } else {
    Operands operands{packed(type.element(), slots)};
    if (type.is(Op::TypeArray)) operands.add(type.length_constant());
    result = Type(module_.intern(type.op(), {}, operands, type.decoration(Decoration::ArrayStride).value_or(0)));
  }
  return packed_[type][variant] = result;
}

}  // namespace hone::passes::int64
