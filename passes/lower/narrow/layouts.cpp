#include "passes/lower/narrow/layouts.hpp"

#include <map>

#include "ir/analysis/variable_uses.hpp"
#include "ir/deref.hpp"

namespace hone::passes::narrow {
namespace {

constexpr Word slot_bytes = 16;
// The least that Vulkan allows a device.
constexpr std::uint64_t guaranteed_shared_bytes = 16384;

class Std140Check {
 public:
  // How many bytes the type takes; nothing if it breaks the rules.
  std::optional<std::uint64_t> size(Type type, MatrixLayout matrix) {
    if (type.is(Op::TypeStruct)) {
      if (!structs_.contains(type.id())) structs_[type.id()] = size_of_struct(type);
      return structs_[type.id()];
    }
    if (!is_array(type) && !type.is(Op::TypeMatrix))
      return type.is_pointer() ? 8 : type.width() / 8 * type.components();
    const Word stride = is_array(type) ? type.decoration(Decoration::ArrayStride).value_or(0) : matrix.stride;
    if (stride % slot_bytes != 0 || !size(type.element(), matrix)) return {};
    const bool by_rows = !is_array(type) && matrix.is_row_major;
    return std::uint64_t{stride} * (by_rows ? type.element().components() : type.length());
  }

 private:
  std::optional<std::uint64_t> size_of_struct(Type type) {
    const std::vector<MemberLayout> layouts = member_layouts(type);
    std::map<Word, Word> by_offset;
    for (Word i = 0; i < type.length(); ++i) by_offset[layouts[i].offset] = i;
    std::uint64_t end = 0;
    for (const auto& [offset, i] : by_offset) {
      const Type member = type.element(i);
      const std::optional<std::uint64_t> bytes = size(member, layouts[i].matrix);
      const bool is_aligned = member.width() || member.is_pointer() || offset % slot_bytes == 0;
      if (!bytes || offset < end || !is_aligned) return {};
      end = offset + *bytes;
    }
    return round_up(end, slot_bytes);
  }

  std::map<ir::Id, std::optional<std::uint64_t>> structs_;
};

// What a run must say if any of its members does, and what it may say if all do.
constexpr std::array demands{Decoration::Coherent, Decoration::Volatile, Decoration::Aliased};
constexpr std::array promises{Decoration::NonWritable, Decoration::Restrict};

void annotate_run(Type result, Word index, const NewMember& run,
                  const std::vector<std::vector<ir::Annotation>>& notes) {
  const auto count = [&](Decoration decoration) {
    return static_cast<std::size_t>(std::ranges::count_if(run.originals, [&](Word original) {
      return std::ranges::any_of(notes[original], [&](ir::Annotation note) { return note.says(decoration); });
    }));
  };
  for (const ir::Annotation note : notes[run.originals[0]])
    if (note.is_name()) result.annotate(note.op(), Operands{Literal(index)}.add_all(note.operands(1)));
  if (count(Decoration::Offset)) result.decorate_member(index, Decoration::Offset, run.run_offset);
  for (const Decoration decoration : demands)
    if (count(decoration)) result.decorate_member(index, decoration);
  for (const Decoration decoration : promises)
    if (count(decoration) == run.originals.size()) result.decorate_member(index, decoration);
}

}  // namespace

std::vector<MemberLayout> member_layouts(Type type) {
  std::vector<MemberLayout> layouts(type.length());
  for (const ir::Annotation note : type.annotations()) {
    if (!note.is(Op::MemberDecorate) || note.member() >= layouts.size()) continue;
    MemberLayout& layout = layouts[note.member()];
    if (note.says(Decoration::Offset)) layout.offset = note.value();
    if (note.says(Decoration::MatrixStride)) layout.matrix.stride = note.value();
    if (note.says(Decoration::RowMajor)) layout.matrix.is_row_major = true;
  }
  return layouts;
}

bool is_std140(Type block) { return Std140Check().size(block, {}).has_value(); }

bool should_pack_shared_memory(ir::Module& module, const Targets& targets) {
  // With room for the padding of a vector of three.
  std::uint64_t widened_bytes = 0;
  for (const ir::Variable variable : ir::globals_of(module, {StorageClass::Workgroup})) {
    const Type element = variable.data_type().without_arrays();
    const std::uint64_t bytes = std::uint64_t{variable.data_type().scalar_count()} * std::max(element.width() / 8, 4U);
    widened_bytes += element.width() ? bytes * std::bit_ceil(element.components()) / element.components() : 2 * bytes;
  }
  if (widened_bytes <= guaranteed_shared_bytes) return false;

  retype::TypeContents contents(module, [&](Type scalar) { return targets.lowers(scalar); });
  bool escapes = false;
  for (const ir::Function function : module.functions())
    function.for_each_instruction([&](Instruction user) {
      if (user.as<ir::Access>() || ir::is_access_chain(user) || user.is(Op::CopyObject) || user.is(Op::CopyMemory) ||
          spirv::is_debug(user.op())) {
        if (!user.is(Op::Store) || !ir::Store(user).value().type().is_pointer()) return;
      }
      user.for_each_operand([&](Value operand) {
        const Type type = operand.type();
        escapes |= type.is(Op::TypePointer) && type.storage_class() == StorageClass::Workgroup &&
                   contents.has_scalar(type.pointee());
      });
    });
  return !escapes;
}

Type struct_of(Type original, std::span<const NewMember> members) {
  std::vector<Type> types;
  for (const NewMember& member : members) types.push_back(member.type);
  const Type result = original.module().create_struct(types);
  std::vector<ir::Annotation> oldest_first;
  for (const ir::Annotation note : original.annotations()) oldest_first.push_back(note);
  std::ranges::reverse(oldest_first);
  std::vector<std::vector<ir::Annotation>> notes(original.length());
  for (const ir::Annotation note : oldest_first) {
    if (!note.is_of_member())
      result.annotate(note.op(), note.operands());
    else if (note.member() < notes.size())
      notes[note.member()].push_back(note);
  }
  for (Word i = 0; i < members.size(); ++i) {
    if (members[i].run_offset) {
      annotate_run(result, i, members[i], notes);
      continue;
    }
    for (const ir::Annotation note : notes[members[i].originals[0]])
      result.annotate(note.op(), Operands{Literal(i)}.add_all(note.operands(1)));
  }
  return result;
}

}  // namespace hone::passes::narrow
