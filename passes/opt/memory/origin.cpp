#include "passes/opt/memory/origin.hpp"

#include "ir/memory.hpp"

namespace hone::passes {
namespace {

using namespace ir;

constexpr std::uint32_t max_parts = 1 << 16;
constexpr int max_depth = 16;

bool have_one_shape(Type copy, Type original, int depth = 0) {
  if (copy == original) return true;
  if (!copy.is_aggregate() || copy.op() != original.op() || copy.length() != original.length() || copy.length() == 0 ||
      copy.scalar_count() > max_parts * 16 || depth == max_depth)
    return false;
  const std::uint32_t kinds = copy.is(Op::TypeStruct) ? copy.length() : 1;
  for (Word i = 0; i < kinds; ++i)
    if (!have_one_shape(copy.element(i), original.element(i), depth + 1)) return false;
  return true;
}

class OriginFinder {
 public:
  // `value` is stored at `path` in the variable.
  bool note(Words path, Value value) {
    if (path.size() > max_depth) return false;
    for (; value.is(Op::CompositeInsert); value = Insert(value).composite()) {
      Words longer = path;
      longer.append(Insert(value).path());
      if (!note(longer, Insert(value).element())) return false;
    }
    if (++parts_ > max_parts) return false;
    if (value.is_poison()) return true;
    if (value.is(Op::CopyLogical)) return note(path, Unary(value).source());
    const auto construct = value.as<Construct>();
    if (!construct) return note_loaded(path, value);
    if (!construct.has_a_part_for_each_element()) return false;
    for (Word i = 0; i < construct.part_count(); ++i) {
      Words longer = path;
      longer.push_back(i);
      if (!note(longer, construct.part(i))) return false;
    }
    return true;
  }

  std::optional<Origin> origin;

 private:
  bool note_loaded(std::span<const Word> path, Value value) {
    SmallVector<Extract> extracts;
    for (int steps = 0; steps < max_depth && (value.is(Op::CompositeExtract) || value.is(Op::CopyLogical)); ++steps) {
      if (value.is(Op::CompositeExtract)) extracts.push_back(Extract(value));
      value = Unary(value).source();
    }
    const auto load = value.as<Load>();
    if (!load || load.is_pinned() || is_ordered_access(load) || !root_of(load.pointer()).type().pointee()) return false;
    Deref from(load.pointer());
    for (; !extracts.empty(); extracts.pop_back())
      for (const Word index : extracts.back().path()) from = from.child(index);
    if (from.steps().size() < path.size()) return false;
    const std::size_t start = from.steps().size() - path.size();
    for (std::size_t i = 0; i < path.size(); ++i)
      if (from.steps()[start + i].index.bits() != path[i]) return false;
    if (!origin) origin = Origin{from.prefix(start), {}};
    if (origin->loads.empty() || origin->loads.back() != load) origin->loads.push_back(load);
    return origin->place == from.prefix(start);
  }

  std::uint32_t parts_ = 0;
};

}  // namespace

std::optional<Origin> find_origin(Variable variable, std::span<const Store> stores) {
  OriginFinder finder;
  for (const Store store : stores) {
    const Deref target(store.pointer());
    Words path;
    for (const DerefStep& step : target.steps()) {
      const auto index = step.index.bits();
      if (!index) return {};
      path.push_back(static_cast<Word>(*index));
    }
    if (!finder.note(path, store.value())) return {};
  }
  const std::optional<Origin>& origin = finder.origin;
  if (!origin || origin->place.root() == variable || !have_one_shape(variable.data_type(), origin->place.type()))
    return {};
  // An array of blocks or of vertices is no array in memory.
  if (origin->place.steps().empty() && !is_invocation_private(origin->place.root()) &&
      origin->place.type().without_arrays().has_decoration(Decoration::Block))
    return {};
  return origin;
}

}  // namespace hone::passes
