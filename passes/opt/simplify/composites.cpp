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

  bool operator==(const Place& other) const {
    return composite == other.composite && std::ranges::equal(path, other.path);
  }
  void enter(Value inner, std::size_t steps_taken) {
    composite = inner;
    path = Words(std::span<const Word>(path).subspan(steps_taken));
  }
};

bool step_into_construct(Place& place) {
  const Construct construct(place.composite);
  if (!construct.type().is_vector()) {
    if (!construct.has_a_part_for_each_element()) return false;
    place.enter(construct.part(place.path[0]), 1);
    return true;
  }
  if (!has_counted_parts(construct)) return false;
  Word lane = place.path[0];
  for (std::uint32_t i = 0;; ++i) {
    const Value part = construct.part(i);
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
  if (is_opaque(composite)) return false;
  switch (composite.op()) {
    case Op::CompositeConstruct: return step_into_construct(place);
    case Op::CompositeInsert: {
      const Insert insert(composite);
      for (std::uint32_t i = 0; i < std::min<std::size_t>(insert.depth(), place.path.size()); ++i) {
        if (insert.index(i) == place.path[i]) continue;
        place.composite = insert.composite();
        return true;
      }
      if (insert.depth() > place.path.size()) return false;
      place.enter(insert.element(), insert.depth());
      return true;
    }
    case Op::CompositeExtract: {
      Words path = Extract(composite).path();
      path.append(place.path);
      place = {Extract(composite).composite(), path};
      return true;
    }
    case Op::VectorShuffle: {
      const auto source = Shuffle(composite).source(place.path[0]);
      if (!source || !has_counted_parts(composite)) return false;
      place = {Shuffle(composite).vector(source->side), {source->lane}};
      return true;
    }
    case Op::CopyLogical:
      if (part_type.is_aggregate()) return false;
      place.composite = Unary(composite).source();
      return true;
    default: return false;
  }
}

Value simplify_extract(Rewriter& rewriter, Extract extract) {
  Place place{extract.composite(), extract.path()};
  int steps = 0;
  while (steps < max_steps && !place.path.empty() && step_back(place, extract.type())) ++steps;
  return steps ? rewriter.builder.extract(place.composite, place.path) : Value();
}

// Putting back together what was taken from one composite gives that composite, less the parts that differ.
Value simplify_construct(Rewriter& rewriter, Construct construct) {
  const std::uint32_t length = construct.part_count();
  if (!construct.has_a_part_for_each_element()) return {};
  const auto is_in_place = [&](std::uint32_t i) {
    const auto part = construct.part(i).as<Extract>();
    return part && part.depth() > 0 && part.index(part.depth() - 1) == i && !part.has_flag(flag::non_uniform);
  };
  const auto parent_of = [&](std::uint32_t i) {
    const Extract part(construct.part(i));
    Place parent{part.composite(), part.path()};
    parent.path.pop_back();
    return parent;
  };
  const std::uint32_t sample = length > 1 && !is_in_place(0) ? 1 : 0;
  if (length == 0 || !is_in_place(sample)) return {};
  const Place parent = parent_of(sample);
  if (parent.composite.type().at(parent.path) != construct.type()) return {};

  Words others;
  std::uint32_t freed = 0;
  for (std::uint32_t i = 0; i < length; ++i) {
    if (is_in_place(i) && parent_of(i) == parent)
      freed += rewriter.has_one_use(construct.part(i));
    else
      others.push_back(i);
  }
  if (!others.empty() && (others.size() > freed || length <= 4)) return {};
  Value result = rewriter.builder.extract(parent.composite, parent.path);
  for (const Word i : others) result = rewriter.builder.insert_element(result, construct.part(i), std::array{i});
  return result;
}

// A chain of inserts that settles every element is one construct.
Value simplify_insert(Rewriter& rewriter, Insert insert) {
  if (insert.element().is_poison()) return insert.composite();
  if (const auto taken = insert.element().as<Extract>();
      taken && taken.composite() == insert.composite() && std::ranges::equal(taken.path(), insert.path()))
    return insert.composite();
  const std::uint32_t length = insert.type().length();
  if (length == 0 || length > max_rebuilt_elements) return {};
  std::array<Value, max_rebuilt_elements> elements;
  std::uint32_t missing = length;
  Value base = insert;
  for (int steps = 0; missing && steps < max_steps; ++steps) {
    const auto link = base.as<Insert>();
    if (!link || link.depth() != 1) break;
    if (link.index() >= length) return {};
    if (Value& known = elements[link.index()]; !known) {
      known = link.element();
      --missing;
    }
    base = link.composite();
  }
  if (base == insert || (missing && !base.is_constant() && !base.is(Op::CompositeConstruct))) return {};
  for (Word i = 0; i < length; ++i)
    if (!elements[i]) elements[i] = rewriter.builder.extract(base, i);
  return rewriter.builder.construct(insert.type(), std::span(elements).first(length));
}

Value simplify_logical_copy(Rewriter& rewriter, Instruction copy) {
  const Value source = Unary(copy).source();
  if (source.type() == copy.type()) return source;
  if (source.is(Op::CopyLogical))
    return rewriter.builder.compute(Op::CopyLogical, copy.type(), {Unary(source).source()});
  if (!source.is(Op::CompositeConstruct)) return {};
  Values members;
  for (Word i = 0; i < Construct(source).part_count(); ++i) {
    members.push_back(Construct(source).part(i));
    if (members.back().type() != copy.type().element(i)) return {};
  }
  return rewriter.builder.construct(copy.type(), members);
}

Value simplify_access_chain(Rewriter& rewriter, AccessChain chain) {
  const Value base = chain.base();
  if (chain.index_count() == 0 && base.type() == chain.type()) return base;
  if (!is_access_chain(base) || base.is_pinned() || base.operand_count() + chain.operand_count() > max_steps) return {};
  Operands operands = base.operands();
  for (const Value index : chain.indices()) operands.add(index);
  rewriter.builder.flags |= base.flags();
  return rewriter.builder.emit(base.op() == chain.op() ? chain.op() : Op::AccessChain, chain.type(), operands);
}

}  // namespace

Value simplify_composite(Rewriter& rewriter, Instruction instruction) {
  if (is_access_chain(instruction)) return simplify_access_chain(rewriter, AccessChain(instruction));
  if (!instruction.type().is_plain_data()) return {};
  switch (instruction.op()) {
    case Op::CompositeExtract: return simplify_extract(rewriter, Extract(instruction));
    case Op::CopyLogical: return simplify_logical_copy(rewriter, instruction);
    case Op::CompositeConstruct: return simplify_construct(rewriter, Construct(instruction));
    case Op::CompositeInsert: return simplify_insert(rewriter, Insert(instruction));
    default: return {};
  }
}

}  // namespace hone::passes
