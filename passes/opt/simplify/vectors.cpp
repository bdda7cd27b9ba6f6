// Finds where each component of a built vector really comes from, and builds it with one instruction if it can.
#include "ir/fold/fold.hpp"
#include "passes/opt/simplify/rewriter.hpp"

namespace hone::passes {
namespace {

using namespace ir;

constexpr int max_steps = 16;
constexpr std::uint32_t max_components = 4;

// A component as a scalar that exists, as part of a vector, or both. Neither means that it is poison.
struct Lane {
  Value scalar;
  Value vector;
  Word index = 0;
};
using Sources = SmallVector<Lane, max_components>;

Lane from_scalar(Value scalar) {
  if (scalar.is_poison()) return {};
  if (const auto extract = scalar.as<Extract>();
      extract && extract.depth() == 1 && extract.composite().type().is_vector() && !is_opaque(extract))
    return {scalar, extract.composite(), extract.index()};
  return {scalar, {}, 0};
}

// Goes back through at most `steps` instructions that build vectors.
Lane trace(Value vector, Word index, int steps) {
  for (; steps > 0 && !vector.is_pinned(); --steps) {
    if (const auto shuffle = vector.as<Shuffle>(); shuffle && has_counted_parts(shuffle)) {
      const auto source = shuffle.source(index);
      if (!source) return {};
      index = source->lane;
      vector = shuffle.vector(source->side);
    } else if (const auto insert = vector.as<Insert>()) {
      if (insert.index() == index) return from_scalar(insert.element());
      vector = insert.composite();
    } else if (const auto construct = vector.as<Construct>(); construct && has_counted_parts(construct)) {
      std::uint32_t part = 0;
      for (; index >= construct.part(part).type().components(); ++part)
        index -= construct.part(part).type().components();
      vector = construct.part(part);
      if (!vector.type().is_vector()) return from_scalar(vector);
    } else {
      break;
    }
    if (vector.has_flag(flag::non_uniform)) break;
  }
  if (const Value element = vector.module().constant_element(vector, index)) return from_scalar(element);
  return {{}, vector, index};
}

class VectorBuilder {
 public:
  VectorBuilder(Rewriter& rewriter, Instruction original, int steps)
      : rewriter_(rewriter), original_(original), type_(original.type()) {
    for (Word i = 0; i < type_.components(); ++i) lanes_.push_back(trace(original, i, steps));
  }

  // The original itself if it is already the best form; null if no single instruction will do.
  Value build() {
    if (const Value shuffled = as_shuffle()) return shuffled;
    return as_construct();
  }

 private:
  Value emit(Op op, const Operands& operands) {
    if (original_.is(op) && original_.operands() == operands) return original_;
    return rewriter_.builder.emit(op, type_, operands);
  }

  Value as_shuffle() {
    Module& module = rewriter_.module;
    SmallVector<Value, 3> vectors;
    bool has_constants = false;
    bool is_identity = true;
    for (Word i = 0; i < lanes_.size(); ++i) {
      const Lane& lane = lanes_[i];
      if (lane.scalar && !lane.vector && !lane.scalar.is_constant()) return {};
      has_constants |= lane.scalar && !lane.vector;
      is_identity &= !lane.vector || lane.index == i;
      if (lane.vector && std::ranges::count(vectors, lane.vector) == 0) vectors.push_back(lane.vector);
    }
    if (vectors.size() + has_constants > 2) return {};
    if (vectors.empty() && !has_constants) return module.poison(type_);
    if (vectors.size() == 1 && !has_constants && is_identity && vectors[0].type() == type_) return vectors[0];
    if (has_constants) {
      // A construct needs no new constant, so it is kept unless a shuffle frees something.
      if (!vectors.empty() && !frees_an_extract() && is_constructible()) return {};
      Values elements;
      for (const Lane& lane : lanes_)
        elements.push_back(lane.scalar && !lane.vector ? lane.scalar : module.null_constant(type_.scalar()));
      vectors.push_back(module.composite_constant(type_, elements));
      if (vectors.size() == 1) return vectors[0];
    }
    Operands operands{vectors[0], vectors.back()};
    const Word split = vectors[0].type().components();
    for (Word i = 0; i < lanes_.size(); ++i) {
      const Lane& lane = lanes_[i];
      if (lane.vector)
        operands.add(Literal(lane.vector == vectors[0] ? lane.index : split + lane.index));
      else
        operands.add(Literal(lane.scalar ? split + i : 0));
    }
    return emit(Op::VectorShuffle, operands);
  }

  [[nodiscard]] bool frees_an_extract() const {
    return std::ranges::any_of(
        lanes_, [&](const Lane& lane) { return lane.scalar && lane.vector && rewriter_.has_one_use(lane.scalar); });
  }

  // How many lanes from `first` on are one whole vector; 0 if they are not.
  [[nodiscard]] Word whole_vector_at(Word first) const {
    const Value vector = lanes_[first].vector;
    const Word count = vector ? vector.type().components() : 0;
    if (first + count > lanes_.size() || count == lanes_.size()) return 0;
    for (Word i = 0; i < count; ++i)
      if (lanes_[first + i].vector != vector || lanes_[first + i].index != i) return 0;
    return count;
  }

  [[nodiscard]] bool is_constructible() const {
    for (Word i = 0; i < lanes_.size(); i += std::max(whole_vector_at(i), 1U))
      if (!whole_vector_at(i) && lanes_[i].vector && !lanes_[i].scalar) return false;
    return true;
  }

  Value as_construct() {
    if (!is_constructible()) return {};
    Operands parts;
    for (Word i = 0; i < lanes_.size(); i += std::max(whole_vector_at(i), 1U)) {
      const Value part = whole_vector_at(i) ? lanes_[i].vector : lanes_[i].scalar;
      parts.add(part ? part : rewriter_.module.poison(type_.scalar()));
    }
    return emit(Op::CompositeConstruct, parts);
  }

  Rewriter& rewriter_;
  Instruction original_;
  Type type_;
  Sources lanes_;
};

}  // namespace

Value simplify_vector(Rewriter& rewriter, Instruction instruction) {
  Builder& builder = rewriter.builder;
  if (const auto access = instruction.as<DynamicComponent>()) {
    const std::uint64_t index = access.index().bits().value_or(~0ULL);
    if (index >= access.vector().type().length()) return {};
    const std::array path{static_cast<Word>(index)};
    return access.inserted() ? builder.insert_element(access.vector(), access.inserted(), path)
                             : builder.extract(access.vector(), path);
  }
  const Type type = instruction.type();
  if (!type.is_vector() || type.components() > max_components || !type.is_plain_data()) return {};
  // The farthest sources free the most, but nearer ones may be the only ones that fit one instruction.
  for (const int steps : {max_steps, 1})
    if (const Value built = VectorBuilder(rewriter, instruction, steps).build())
      return built == instruction ? Value() : built;
  return {};
}

}  // namespace hone::passes
