#include "passes/lower/int64/places.hpp"

#include "ir/control_flow.hpp"

namespace hone::passes::int64 {
namespace {

// Such a copy is unrolled. Real uniform blocks are far smaller.
constexpr std::uint32_t max_copied_scalars = 1U << 18;

}  // namespace

void Place::append(Value first, Value second) {
  halves[0].indices.push_back(first);
  halves[1].indices.push_back(second);
  has_parted |= first != second;
}

Place Place::settled() const {
  Place place = *this;
  if (types->wide(type) && type.components() > 2 && !has_parted)
    place.append(type.module().uint_constant(0), type.module().uint_constant(1));
  return place;
}

Place Place::step(Value index) const {
  Place place = *this;
  if (types->wide.is_vector(type)) {
    place.component = index;
    return place;
  }
  place.type = type.indexed_by(index);
  if (type.is(Op::TypeStruct)) {
    const Word first = types->member_index(type, static_cast<Word>(index.bits().value_or(0)));
    place.append(type.module().uint_constant(first),
                 type.module().uint_constant(first + types->wide.is_triple(place.type)));
  } else {
    place.append(index, index);
  }
  return place.settled();
}

PlaceBuilder::PlaceBuilder(WordBuilder& builder, PackedTypes& types, Instruction user)
    : builder_(builder), types_(types), user_(user) {
  builder.stand_before(user);
  if (const auto access = user.as<ir::Access>()) memory_ = access.memory_operands();
  memory_.alignment = 0;  // it does not hold for the pieces
}

Value PlaceBuilder::pointer_to(const Place& place, Word half, Value word) {
  const Value root = place.halves[half].root;
  Values indices = place.halves[half].indices;
  if (word) indices.push_back(word);
  if (indices.empty()) return root;
  const Value pointer = place.untyped ? builder_.emit(Op::UntypedAccessChainKHR, place.untyped->pointer,
                                                      Operands{place.untyped->base, root}.add_ids(indices))
                                      : builder_.access_chain(root, indices);
  pointer.set_flags(place.flags);
  return pointer;
}

Word PlaceBuilder::length_of(Type aggregate) const {
  if (aggregate.length() == 0)
    types_.wide.refuse(user_,
                       "it copies an array of 64-bit vectors whose size is a specialization constant; freeze that with "
                       "--specialize ID=VALUE");
  if (aggregate.scalar_count() > max_copied_scalars)
    types_.wide.refuse(user_, "it copies too many 64-bit vectors at once");
  return aggregate.length();
}

Value PlaceBuilder::load_half(const Place& place, Word half) {
  const Value value = builder_.load(pointer_to(place, half), memory_);
  if (!place.untyped) return value;
  Type type = place.untyped->base;
  for (const Value index : place.halves[half].indices) type = type.indexed_by(index);
  value.set_type(type);
  return value;
}

Value PlaceBuilder::load(const Place& place) {
  const Type type = place.type;
  if (!types_.needs_packing(type)) return load_half(place, 0);
  if (!type.is_vector()) {
    Values parts;
    for (Word i = 0; i < length_of(type); ++i) parts.push_back(load(place.step(builder_.module.uint_constant(i))));
    return builder_.construct(type, parts);
  }
  std::array<Value, 2> halves;
  const auto load_lane = [&](Word lane) {
    Value& half = halves.at(lane / 2);
    if (!half) half = load_half(place, lane / 2);
    const auto word = [&](Word index) { return builder_.wrap(builder_.extract(half, lane % 2 * 2 + index)); };
    return join({word(0), word(1)}, type.scalar());
  };
  if (const auto lane = place.component.bits(); lane && *lane < type.components())
    return load_lane(static_cast<Word>(*lane));
  const Value vector = from_lanes(builder_, type, load_lane);
  return place.component ? builder_.compute(Op::VectorExtractDynamic, type.scalar(), {vector, place.component})
                         : vector;
}

void PlaceBuilder::store(const Place& place, Value value) {
  const Type type = place.type;
  if (place.component) return store_component(place, split(builder_, value));
  if (!types_.needs_packing(type)) return write(pointer_to(place), value);
  if (!type.is_vector()) {
    for (Word i = 0; i < length_of(type); ++i)
      store(place.step(builder_.module.uint_constant(i)), builder_.extract(value, i));
    return;
  }
  for (Word half = 0; 2 * half < type.components(); ++half) {
    Values words;
    for (Word lane = 2 * half; lane < std::min(2 * half + 2, type.components()); ++lane) {
      const Pair pair = split(builder_, builder_.extract(value, lane));
      words.append(std::array{pair.low.value, pair.high.value});
    }
    const Value pointer = pointer_to(place, half);
    write(pointer, builder_.construct(pointer.type().pointee(), words));
  }
}

// Other invocations may be writing the other components.
void PlaceBuilder::store_component(const Place& place, Pair value) {
  const Expr lane = split(builder_, place.component).low;
  const Expr low_at = (lane & 1) << 1;
  const Expr high_at = low_at | 1;
  const auto store_in = [&](Word half) {
    write(pointer_to(place, half, low_at.value), value.low.value);
    write(pointer_to(place, half, high_at.value), value.high.value);
  };
  if (place.type.components() == 2) return store_in(0);
  if (const auto known = lane.value.bits()) return store_in(*known >= 2);
  const ir::Diamond diamond = ir::insert_diamond(builder_, compare(Op::ULessThan, lane, 2).value);
  const ir::Cursor after = builder_.cursor;
  builder_.cursor = ir::Cursor::before_exit(diamond.if_true);
  store_in(0);
  builder_.cursor = ir::Cursor::before_exit(diamond.if_false);
  store_in(1);
  builder_.cursor = after;
}

}  // namespace hone::passes::int64
