// Sees through the building and taking apart of composites, and joins access chains.
#include "ir/deref.hpp"
#include "ir/fold/fold.hpp"
#include "passes/opt/simplify/rewriter.hpp"

namespace hone::passes {
namespace {

using namespace ir;

// Bounds each walk up a chain of inserts, which keeps the pass linear.
constexpr int max_steps = 64;
constexpr std::uint32_t max_rebuilt_elements = 16;

// The part of `composite` at `path`.
struct Place {
  Value composite;
  Words path;

  void enter(Value inner, std::size_t steps_taken) {
    composite = inner;
    path = Words(std::span<const Word>(path).subspan(steps_taken));
  }
};

bool step_into_construct(Place& place) {
  const Value construct = place.composite;
  if (!construct.type().is_vector()) {
    if (construct.operand_count() != construct.type().length()) return false;
    place.enter(construct.operand(place.path[0]), 1);
    return true;
  }
  if (!has_counted_parts(construct)) return false;
  Word lane = place.path[0];
  for (std::uint32_t i = 0;; ++i) {
    const Value part = construct.operand(i);
    if (lane < part.type().components()) {
      place.path[0] = lane;
      place.enter(part, part.type().is_vector() ? 0 : 1);
      return true;
    }
    lane -= part.type().components();
  }
}

// Moves to where the part came from.
bool step_back(Place& place, Type part_type) {
  const Value composite = place.composite;
  if (composite.has_flag(flag::non_uniform | flag::decorated)) return false;
  switch (composite.op()) {
    case Op::CompositeConstruct: return step_into_construct(place);
    case Op::CompositeInsert: {
      const std::size_t inserted = composite.operand_count() - 2;
      for (std::uint32_t i = 0; i < std::min(inserted, place.path.size()); ++i) {
        if (composite.literal(i + 2) == place.path[i]) continue;
        place.composite = composite.operand(1);
        return true;
      }
      if (inserted > place.path.size()) return false;
      place.enter(composite.operand(0), inserted);
      return true;
    }
    case Op::CompositeExtract: {
      Words path = composite.words(1);
      path.append(place.path);
      place = {composite.operand(0), path};
      return true;
    }
    case Op::VectorShuffle: {
      const Word lane = composite.literal(place.path[0] + 2);
      const Word split = composite.operand(0).type().components();
      if (lane == ~0U || !has_counted_parts(composite)) return false;
      place = {composite.operand(lane < split ? 0 : 1), {lane < split ? lane : lane - split}};
      return true;
    }
    case Op::CopyLogical:
      if (part_type.is_aggregate()) return false;
      place.composite = composite.operand(0);
      return true;
    default: return false;
  }
}

Value simplify_extract(Rewriter& rewriter, Instruction extract) {
  Place place{extract.operand(0), extract.words(1)};
  int steps = 0;
  while (steps < max_steps && !place.path.empty() && step_back(place, extract.type())) ++steps;
  return steps ? rewriter.builder.extract(place.composite, place.path) : Value();
}

// Putting back together what was taken from one composite gives that composite, less the parts that differ.
Value simplify_construct(Rewriter& rewriter, Instruction construct) {
  const std::uint32_t length = construct.operand_count();
  if (length != construct.type().length()) return {};
  const auto is_in_place = [&](std::uint32_t i) {
    const Value part = construct.operand(i);
    return part.is(Op::CompositeExtract) && part.operand_count() > 1 && part.literal(part.operand_count() - 1) == i &&
           !part.has_flag(flag::non_uniform);
  };
  const auto parent_of = [&](std::uint32_t i) {
    Words parent = construct.operand(i).words();
    parent.pop_back();
    return parent;
  };
  const std::uint32_t sample = length > 1 && !is_in_place(0) ? 1 : 0;
  if (length == 0 || !is_in_place(sample)) return {};
  const Words parent = parent_of(sample);
  const std::span<const Word> path = std::span<const Word>(parent).subspan(1);
  const Value source = rewriter.module[parent[0]];
  Type type = source.type();
  for (const Word index : path) type = type.element(index);
  if (type != construct.type()) return {};

  Words others;
  std::uint32_t freed = 0;
  for (std::uint32_t i = 0; i < length; ++i) {
    if (is_in_place(i) && std::ranges::equal(parent_of(i), parent))
      freed += rewriter.has_one_use(construct.operand(i));
    else
      others.push_back(i);
  }
  if (!others.empty() && (others.size() > freed || length <= 4)) return {};
  Value result = rewriter.builder.extract(source, path);
  for (const Word i : others) result = rewriter.builder.insert_element(result, construct.operand(i), std::array{i});
  return result;
}

// A chain of inserts that settles every element is one construct.
Value simplify_insert(Rewriter& rewriter, Instruction insert) {
  const Value element = insert.operand(0);
  if (element.is(Op::Undef)) return insert.operand(1);
  if (element.is(Op::CompositeExtract) && element.operand(0) == insert.operand(1) &&
      std::ranges::equal(element.words(1), insert.words(2)))
    return insert.operand(1);
  const std::uint32_t length = insert.type().length();
  if (length == 0 || length > max_rebuilt_elements) return {};
  std::array<Value, max_rebuilt_elements> elements;
  std::uint32_t missing = length;
  Value base = insert;
  for (int steps = 0; missing && steps < max_steps && base.is(Op::CompositeInsert) && base.operand_count() == 3;
       ++steps) {
    if (base.literal(2) >= length) return {};
    if (Value& known = elements[base.literal(2)]; !known) {
      known = base.operand(0);
      --missing;
    }
    base = base.operand(1);
  }
  if (base == insert || (missing && !base.is_constant() && !base.is(Op::CompositeConstruct))) return {};
  for (Word i = 0; i < length; ++i)
    if (!elements[i]) elements[i] = rewriter.builder.extract(base, i);
  return rewriter.builder.construct(insert.type(), std::span(elements).first(length));
}

Value simplify_logical_copy(Rewriter& rewriter, Instruction copy) {
  const Value source = copy.operand(0);
  if (source.type() == copy.type()) return source;
  if (source.is(Op::CopyLogical)) return rewriter.builder.compute(Op::CopyLogical, copy.type(), {source.operand(0)});
  if (!source.is(Op::CompositeConstruct)) return {};
  Values members;
  for (Word i = 0; i < source.operand_count(); ++i) {
    members.push_back(source.operand(i));
    if (members.back().type() != copy.type().element(i)) return {};
  }
  return rewriter.builder.construct(copy.type(), members);
}

Value simplify_access_chain(Rewriter& rewriter, Instruction chain) {
  const Value base = chain.operand(0);
  if (chain.operand_count() == 1 && base.type() == chain.type()) return base;
  if (!is_access_chain(base) || base.has_flag(flag::decorated) ||
      base.operand_count() + chain.operand_count() > max_steps)
    return {};
  Words operands = base.words();
  operands.append(chain.words(1));
  rewriter.builder.flags |= base.flags();
  return rewriter.builder.emit(base.op() == chain.op() ? chain.op() : Op::AccessChain, chain.type(), operands);
}

}  // namespace

Value simplify_composite(Rewriter& rewriter, Instruction instruction) {
  if (is_access_chain(instruction)) return simplify_access_chain(rewriter, instruction);
  if (!instruction.type().is_plain_data()) return {};
  switch (instruction.op()) {
    case Op::CompositeExtract: return simplify_extract(rewriter, instruction);
    case Op::CopyLogical: return simplify_logical_copy(rewriter, instruction);
    case Op::CompositeConstruct: return simplify_construct(rewriter, instruction);
    case Op::CompositeInsert: return simplify_insert(rewriter, instruction);
    default: return {};
  }
}

}  // namespace hone::passes
