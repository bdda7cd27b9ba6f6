#include "passes/opt/readable_uniforms.hpp"

#include "ir/memory.hpp"

namespace hone::passes {

using namespace ir;

namespace {

// Only the latest are searched, which keeps a pass linear.
constexpr std::size_t max_searched = 64;

}  // namespace

std::optional<ReadableUniforms::Reading> ReadableUniforms::describe(Value pointer) {
  if (!is_access_chain(pointer) || pointer.type().storage_class() != StorageClass::Uniform || !is_read_only(pointer))
    return {};
  const Deref path(pointer);
  const Type block = path.root().type().pointee();
  if (!block.is(Op::TypeStruct) || path.steps().empty()) return {};
  Type parent = block;
  for (const DerefStep& step : path.steps()) {
    if (step.index.bits().value_or(~0ULL) >= parent.length()) return {};
    parent = step.type;
  }
  const auto offset =
      block.member_decoration(static_cast<Word>(path.steps()[0].index.bits().value_or(0)), Decoration::Offset);
  if (!offset) return {};
  return Reading{path.root(), *offset, path.steps().size() == 1, {}};
}

void ReadableUniforms::note(Load load, Block block) {
  if (std::optional<Reading> reading = describe(load.pointer())) {
    reading->block = block;
    readings_.push_back(*reading);
  }
}

bool ReadableUniforms::can_read(Instruction instruction, Block block, const Dominance& tree) const {
  if (instruction.is_pinned() || (instruction.is(Op::Load) && is_ordered_access(instruction))) return false;
  const std::optional<Reading> wanted = describe(instruction.is(Op::Load) ? Load(instruction).pointer() : instruction);
  return wanted && std::ranges::any_of(
                       std::span(readings_).last(std::min(readings_.size(), max_searched)), [&](const Reading& known) {
                         return known.variable == wanted->variable && known.offset + known.is_whole > wanted->offset &&
                                tree.dominates(known.block, block);
                       });
}

}  // namespace hone::passes
