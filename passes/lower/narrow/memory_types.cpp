#include "passes/lower/narrow/memory_types.hpp"

#include <numeric>

#include "ir/analysis/variable_uses.hpp"
#include "ir/memory.hpp"

namespace hone::passes::narrow {
namespace {

bool is_any_block(Type type) {
  const Type block = type.without_arrays();
  return block.has_decoration(Decoration::Block) || block.has_decoration(Decoration::BufferBlock);
}

bool has_spec_length(Type type) { return type.is(Op::TypeArray) && type.length() == 0; }

}  // namespace

MemoryTypes::MemoryTypes(ir::Module& module, const Targets& targets) : module_(module), targets_(targets) {
  for (const ir::Variable variable : ir::globals_of(module, {StorageClass::Workgroup}))
    if (!variable.is(Op::Variable) || ir::is_block(variable)) workgroup_kind_ = Form::buffer;
  if (workgroup_kind_ != Form::buffer && should_pack_shared_memory(module, targets)) workgroup_kind_ = Form::shared;
}

Form MemoryTypes::form_of(StorageClass storage, Type pointee) const {
  using enum StorageClass;
  const Type block = pointee.without_arrays();
  switch (storage) {
    case Uniform:
      // The old way to declare a storage buffer.
      if (block && block.has_decoration(Decoration::BufferBlock)) return {Form::buffer, StorageBuffer};
      return {block && is_std140(is_any_block(block) ? block : pointee) ? Form::std140 : Form::buffer, storage};
    case StorageBuffer:
    case PhysicalStorageBuffer:
    case PushConstant:
    case ShaderRecordBufferKHR: return {Form::buffer, storage};
    case Workgroup: return {workgroup_kind_, storage};
    case Input:
    case Output: return {Form::interface, storage};
    default: return {};
  }
}

MemoryTypes::Entry& MemoryTypes::entry(Type type, Form form) {
  const auto [found, is_new] = entries_.try_emplace({type.id(), form});
  Entry& result = found->second;
  if (!is_new || form.kind == Form::untouched || form.kind == Form::interface) return result;
  const bool is_shared = form.kind == Form::shared;
  if (const Type column = column_of(type); is_narrow(column)) {
    // There are no matrices of integers to store the bits of halves in.
    const bool needs_words = (is_shared || column != type) && targets_.lowers(column);
    result.is_all_narrow = true;
    result.has_removed = needs_words || (!is_shared && targets_.removes_from(form.storage, column.scalar()));
    result.alignment = column.width() / 8;
  } else if (is_array(type)) {
    const Entry& element = entry(type.element(), form);
    result.is_all_narrow = element.is_all_narrow && !(is_shared && has_spec_length(type.element()));
    result.has_removed = element.has_removed;
    result.alignment = is_shared && (!result.is_all_narrow || has_spec_length(type)) ? 4 : element.alignment;
  } else if (type.is(Op::TypeStruct)) {
    lay_out_members(type, form, result);
  }
  // A variable's block stays a struct.
  const bool keeps_shape = !is_shared && form.storage != StorageClass::PhysicalStorageBuffer && is_any_block(type);
  result.is_packed = result.is_all_narrow && result.has_removed && !keeps_shape;
  return result;
}

void MemoryTypes::lay_out_members(Type type, Form form, Entry& result) {
  const bool is_shared = form.kind == Form::shared;
  result.layouts = member_layouts(type);
  result.is_all_narrow = type.length() != 0;
  result.alignment = 1;
  std::uint64_t next = 0;
  for (Word i = 0; i < type.length(); ++i) {
    const Type member = type.element(i);
    const Entry& inner = entry(member, form);
    result.is_all_narrow &= inner.is_all_narrow && !(is_shared && has_spec_length(member));
    result.has_removed |= inner.has_removed;
    result.alignment = std::max(result.alignment, inner.alignment);
    if (is_shared) result.layouts[i] = {static_cast<Word>(round_up(next, inner.alignment))};
    Extent end = extent(member, form, result.layouts[i].matrix);
    end.bytes += result.layouts[i].offset;
    next = is_shared && end.count ? round_up(end.bytes, 4) : end.bytes;
    if (end.bytes >= result.extent.bytes) result.extent = end;
  }
  if (is_shared) result.extent = {round_up(next, result.alignment)};
}

Word MemoryTypes::stride(Type type, Form form, MatrixLayout matrix) {
  if (type.is_vector()) return matrix.is_row_major ? matrix.stride : type.width() / 8;
  if (form.kind == Form::shared) return static_cast<Word>(extent(type.element(), form, {}).bytes);
  if (is_array(type)) return type.decoration(Decoration::ArrayStride).value_or(0);
  return matrix.is_row_major ? type.element().width() / 8 : matrix.stride;
}

MemoryTypes::Extent MemoryTypes::extent(Type type, Form form, MatrixLayout matrix) {
  if (form.kind == Form::shared && !entry(type, form).is_all_narrow) return {4};  // it only has to part its neighbours
  if (type.is(Op::TypeStruct)) return entry(type, form).extent;
  if (!is_array(type) && !type.is(Op::TypeMatrix) && !type.is_vector())
    return {type.is_pointer() ? 8 : type.width() / 8};
  const Word step = stride(type, form, matrix);
  Extent result = extent(type.element(), form, matrix);
  if (result.count) result = {step};
  if (type.length()) return {result.bytes + std::uint64_t{step} * (type.length() - 1)};
  return {result.bytes, has_spec_length(type) ? type.length_constant() : Value(), step, !has_spec_length(type)};
}

bool MemoryTypes::ends_within_word(Type block, Form form) {
  stored(block, form);
  const Entry& known = entry(block, form);
  const bool has_run = std::ranges::any_of(known.members, [](const Member& one) { return one.run != Run::none; });
  return has_run && (known.extent.bytes % 4 != 0 || known.extent.stride % 4 != 0);
}

// A second declaration of a lowered type, which rewriting the types passes over.
Type MemoryTypes::only_stored(Type scalar) {
  if (!targets_.lowers(scalar)) return scalar;
  for (const auto& [lowered, twin] : only_stored_)
    if (lowered == scalar) return twin;
  return only_stored_.emplace_back(scalar, module_.create(scalar.op(), {}, scalar.operands())).second;
}

void MemoryTypes::adopt_stored_scalars() {
  for (const auto& [lowered, twin] : only_stored_) module_.intern(twin);
}

Type MemoryTypes::stored_scalar(Type scalar, Form form) {
  if (!is_narrow(scalar)) return scalar;
  if (form.kind != Form::interface)
    return is_half(scalar) && targets_.lowers(scalar) ? only_stored(module_.int_type(16, false)) : only_stored(scalar);
  if (!targets_.removes_from(form.storage, scalar)) return only_stored(scalar);
  return scalar.is_int() ? module_.int_type(32, scalar.is_signed()) : module_.float_type(32);
}

Type MemoryTypes::run_type(Extent size, Form form, Word unit) {
  const Type uint = module_.uint_type();
  const Type element = module_.vector_type(uint, unit / 4);
  const Word stride = form.kind == Form::shared ? 0 : unit;
  if (size.is_unbounded) return Type(module_.intern(Op::TypeRuntimeArray, {}, {element}, stride));
  Value length = module_.uint_constant(static_cast<Word>(round_up(size.bytes, unit) / unit));
  if (size.count) {
    const auto derive = [&](Op op, Value from, Word operand) {
      return module_.add_global(Op::SpecConstantOp, uint, {Literal(op), from, module_.uint_constant(operand)});
    };
    const Word width = size.count.type().width();
    length = size.count;
    if (targets_.lowers(length.type()))
      length = derive(Op::BitwiseAnd, length, (1U << width) - 1);
    else if (width != 32)
      length = module_.add_global(Op::SpecConstantOp, uint, {Literal(Op::SConvert), length});
    length =
        derive(Op::IAdd, derive(Op::IMul, length, size.stride), static_cast<Word>(size.bytes) - size.stride + unit - 1);
    length = derive(Op::UDiv, length, unit);
  }
  return module_.array_type(element, length, stride);
}

// `size` reaches from the start of the struct.
void MemoryTypes::add_run(Type type, Form form, std::span<const Word> group, Extent size,
                          std::vector<NewMember>& members) {
  Entry& known = entry(type, form);
  const Word start = known.layouts[group[0]].offset / 4 * 4;
  size.bytes -= start;
  const bool is_one_word = size.bytes <= 4 && !size.count && !size.is_unbounded;
  const Run run = is_one_word                      ? Run::members
                  : form.kind != Form::std140      ? Run::words
                  : type.element(group[0]).width() ? Run::members
                                                   : Run::quads;
  for (const Word i : group)
    known.members[i] = {static_cast<Word>(members.size()), run, start, known.layouts[i].offset - start,
                        known.layouts[i].matrix};
  if (run != Run::members)
    return members.push_back({run_type(size, form, run == Run::quads ? 16 : 4), ir::Words(group), start});
  for (Word at = 0; at < size.bytes; at += 4) members.push_back({module_.uint_type(), ir::Words(group), start + at});
}

Type MemoryTypes::stored_struct(Type type, Form form) {
  Entry& known = entry(type, form);
  known.members.resize(type.length());
  std::vector<Word> order(type.length());
  std::iota(order.begin(), order.end(), 0);
  const auto offset = [&](Word i) { return known.layouts[i].offset; };
  if (known.has_removed) std::ranges::stable_sort(order, {}, offset);

  std::vector<NewMember> members;
  bool has_changed = false;
  for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
    // Members that share a word go together.
    Extent size;
    bool has_removed = false;
    for (; end == first || (known.has_removed && end < order.size() && offset(order[end]) / 4 * 4 < size.bytes);
         ++end) {
      if (!known.has_removed) continue;
      const Word i = order[end];
      size = extent(type.element(i), form, known.layouts[i].matrix);
      size.bytes += offset(i);
      if (size.count && form.kind != Form::shared && end + 1 < order.size()) size = {offset(order[end + 1])};
      has_removed |= entry(type.element(i), form).has_removed;
    }
    const auto group = std::span(order).subspan(first, end - first);
    if (has_removed && (group.size() > 1 || is_packed(type.element(group[0]), form))) {
      add_run(type, form, group, size, members);
      has_changed = true;
      continue;
    }
    for (const Word i : group) {
      known.members[i].index = static_cast<Word>(members.size());
      members.push_back({stored(type.element(i), form), {i}});
      has_changed |= members.back().type != type.element(i);
    }
  }
  return has_changed ? struct_of(type, members) : type;
}

Type MemoryTypes::stored(Type type, Form form) {
  if (form.kind == Form::untouched) return type;
  Entry& known = entry(type, form);
  if (known.stored) return known.stored;
  if (known.is_packed) return known.stored = run_type(extent(type, form, {}), form, 4);
  if (type.is(Op::TypeStruct)) return known.stored = stored_struct(type, form);
  if (type.is_scalar()) return known.stored = stored_scalar(type, form);
  if (!is_array(type) && !type.is_vector() && !type.is(Op::TypeMatrix)) return known.stored = type;
  Operands operands = type.operands();
  operands.set(0, stored(type.element(), form));
  if (operands == type.operands()) return known.stored = type;
  return known.stored =
             Type(module_.intern(type.op(), {}, operands, type.decoration(Decoration::ArrayStride).value_or(0)));
}

Member MemoryTypes::member(Type type, Word index, Form form) {
  const Entry& known = entry(type, form);
  stored(type, form);
  if (index >= known.members.size()) throw ir::InvalidModule("a struct is indexed past its last member");
  return known.members[index];
}

Member MemoryTypes::packed_member(Type type, Word index, Form form) {
  const std::vector<MemberLayout>& layouts = entry(type, form).layouts;
  if (index >= layouts.size()) throw ir::InvalidModule("a struct is indexed past its last member");
  const MemberLayout layout = layouts[index];
  return {.offset = layout.offset, .matrix = layout.matrix};
}

Type MemoryTypes::words_at_untyped_pointer(Form form) {
  constexpr std::uint64_t beyond_any_block = 1 << 20;
  const bool is_unbounded = form.storage == StorageClass::StorageBuffer;
  return run_type({.bytes = beyond_any_block, .is_unbounded = is_unbounded}, form, form.kind == Form::std140 ? 16 : 4);
}

Type MemoryTypes::words_at_address(bool is_coherent, bool is_volatile) {
  Type& block = address_blocks_.at(2 * is_coherent + is_volatile);
  if (block) return block;
  block = module_.create_struct(std::array{run_type({.is_unbounded = true}, {Form::buffer}, 4)});
  block.decorate(Decoration::Block);
  block.decorate_member(0, Decoration::Offset, 0);
  if (is_coherent) block.decorate_member(0, Decoration::Coherent);
  if (is_volatile) block.decorate_member(0, Decoration::Volatile);
  return block;
}

Type MemoryTypes::pointee(Type pointer) {
  const Form form = form_of(pointer.storage_class(), pointer.pointee());
  const bool is_address = form.storage == StorageClass::PhysicalStorageBuffer && is_packed(pointer.pointee(), form);
  return is_address ? words_at_address(false, false) : stored(pointer.pointee(), form);
}

}  // namespace hone::passes::narrow
