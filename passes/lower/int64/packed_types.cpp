#include "passes/lower/int64/packed_types.hpp"

namespace hone::passes::int64 {
namespace {

using ir::Decoration;

constexpr Word slot_bytes = 16;

bool is_member_annotation(Instruction annotation) {
  return annotation.is(Op::MemberName) || annotation.is(Op::MemberDecorate) ||
         annotation.is(Op::MemberDecorateString) || annotation.is(Op::MemberDecorateIdEXT);
}

std::vector<Instruction> oldest_first(Instruction annotated) {
  std::vector<Instruction> annotations;
  for (const Instruction annotation : annotated.annotations()) annotations.push_back(annotation);
  std::ranges::reverse(annotations);
  return annotations;
}

// `member` is given for a member annotation. The second half lies one slot on.
void copy_annotation(Instruction annotation, Instruction target, std::optional<Word> member, Word half) {
  const std::uint32_t first = member ? 1 : 0;
  ir::Words operands;
  if (member) operands.push_back(*member);
  const bool is_name = annotation.is(Op::Name) || annotation.is(Op::MemberName);
  operands.append(is_name && half ? ir::encode_string(annotation.string(first) + "_z") : annotation.words(first));
  if (!is_name && operands[first] == static_cast<Word>(Decoration::Location)) operands.back() += half;
  if (!is_name && operands[first] == static_cast<Word>(Decoration::Offset)) operands.back() += half * slot_bytes;
  target.annotate(annotation.op(), operands, is_name ? ir::literals_from(0) : annotation.record().literals);
}

}  // namespace

void copy_annotations_to_half(Instruction original, Instruction target, Word half) {
  for (const Instruction annotation : oldest_first(original)) copy_annotation(annotation, target, {}, half);
}

Word PackedTypes::member_index(Type original, Word member) {
  Word index = member;
  for (Word earlier = 0; earlier < member; ++earlier) index += is_wide_triple(original.element(earlier));
  return index;
}

Type PackedTypes::half_type(Type type, Word half) {
  if (type.is(Op::TypeArray)) return module_.array_type(half_type(type.element(), half), type.operand(1));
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
    halves.annotate(Op::MemberDecorate, std::array{half, static_cast<Word>(Decoration::Offset), half * slot_bytes});
  return halves;
}

Type PackedTypes::packed_struct(Type original, Slots slots) {
  std::vector<Type> members;
  std::vector<Word> starts;
  for (Word i = 0; i < original.length(); ++i) {
    const Type member = original.element(i);
    starts.push_back(static_cast<Word>(members.size()));
    members.push_back(is_wide_triple(member) ? half_type(member, 0) : packed(member, slots));
    if (is_wide_triple(member)) members.push_back(half_type(member, 1));
  }
  const Type result = module_.create_struct(members);
  for (const Instruction annotation : oldest_first(original)) {
    if (!is_member_annotation(annotation)) {
      copy_annotation(annotation, result, {}, 0);
    } else if (const Word member = annotation.literal(0); member < starts.size()) {
      copy_annotation(annotation, result, starts[member], 0);
      if (is_wide_triple(original.element(member))) copy_annotation(annotation, result, starts[member] + 1, 1);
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
    ir::Words operands = type.words();
    operands[0] = packed(type.element(), slots).id();
    result = Type(module_.intern(type.op(), 0, operands, 0, type.decoration(Decoration::ArrayStride).value_or(0)));
  }
  return packed_[type][variant] = result;
}

}  // namespace hone::passes::int64
