// Loading and storing the value at a place, part by part.
#include "passes/lower/narrow/places.hpp"

namespace hone::passes::narrow {
namespace {

using int64::from_lanes;
using int64::lane_of;

// Such a copy is unrolled.
constexpr std::uint32_t max_copied_scalars = 1U << 16;

bool is_leaf(Type type) { return type.width() || type.is_pointer(); }

}  // namespace

Word PlaceBuilder::length_of(Type aggregate) const {
  if (aggregate.length() == 0)
    builder_.targets.refuse(user_, aggregate,
                            "it copies an array whose size is a specialization constant; freeze that with "
                            "--specialize ID=VALUE");
  if (aggregate.scalar_count() > max_copied_scalars)
    builder_.targets.refuse(user_, aggregate, "it copies too many values at once");
  return aggregate.length();
}

Value PlaceBuilder::from_stored(Value value, Type type) {
  if (type.scalar().is_int() || value.type().scalar().is_int())
    return builder_.from_bits(builder_.bits(value), type, is_narrow(value.type()) ? extension::zero : extension::any);
  if (!builder_.targets.lowers(type)) return builder_.compute(Op::FConvert, type, {value});
  const bool is_wide = value.type().width() == 32;
  return builder_.from_floats(is_wide ? round_to_half(builder_, builder_.wrap(value)).value : builder_.floats(value),
                              type);
}

Value PlaceBuilder::to_stored(Value value, Type type) {
  if (type.scalar().is_int())
    return builder_.from_bits(builder_.bits(value, is_narrow(type) ? Extension{extension::any} : own_extension(type)),
                              type);
  const Value floats = builder_.floats(value);
  return floats.type() == type ? floats : builder_.emit(Op::FConvert, type, {floats});
}

// A wide scalar is here only if it belongs to a struct that shares its last word with the next member.
Value PlaceBuilder::read(SiteReader& reader, const Place& place) {
  const Type type = place.type;
  const auto part = [&](Word i) { return step(place, builder_.word(i).value); };
  if (is_narrow(type)) {
    const Value lanes = from_lanes(builder_, builder_.words_like(type), [&](Word lane) {
      return reader.read((type.is_vector() ? part(lane) : place).site.constant).value;
    });
    return builder_.from_bits(builder_.wrap(lanes), type);
  }
  if (is_leaf(type) && !type.is_vector()) {
    const Expr low = reader.read(place.site.constant);
    return type.width() == 32 ? builder_.bitcast(type, low.value)
                              : int64::join({low, reader.read(place.site.constant + 4)}, type);
  }
  Values parts;
  for (Word i = 0; i < length_of(type); ++i) parts.push_back(read(reader, part(i)));
  return builder_.construct(type, parts);
}

void PlaceBuilder::write(const Place& place, Value value) {
  const Type type = place.type;
  const auto part = [&](Word i) { return step(place, builder_.word(i).value); };
  if (is_narrow(type)) {
    const Value lanes = builder_.bits(value, extension::zero).value;
    for (Word lane = 0; lane < type.components(); ++lane) {
      const Expr word = builder_.wrap(lane_of(builder_, lanes, lane));
      writer_.write((type.is_vector() ? part(lane) : place).site.constant, type.width() / 8, word);
    }
  } else if (type.width() == 32 && !type.is_vector()) {
    writer_.write(place.site.constant, 4, builder_.bits(value));
  } else if (is_leaf(type) && !type.is_vector()) {
    const int64::Pair words = int64::split(builder_, value);
    writer_.write(place.site.constant, 4, words.low);
    writer_.write(place.site.constant + 4, 4, words.high);
  } else {
    for (Word i = 0; i < length_of(type); ++i) {
      const Value element = builder_.extract(value, i);
      write(part(i), element);
    }
  }
}

Value PlaceBuilder::choose_part(Value whole, Value index) {
  if (const auto known = index.bits(); known && *known < whole.type().length())
    return builder_.extract(whole, static_cast<Word>(*known));
  if (whole.type().is_vector()) return builder_.emit(Op::VectorExtractDynamic, whole.type().scalar(), {whole, index});
  Value column = builder_.extract(whole, 0);
  for (Word i = 1; i < whole.type().length(); ++i) {
    const Value other = builder_.extract(whole, i);
    column = builder_.select(equal(builder_.bits(index, extension::sign), i).value, other, column);
  }
  return column;
}

Value PlaceBuilder::load(const Place& place, ir::MemoryOperands memory) {
  const Type type = place.type;
  if (place.is_in_run()) {
    Place resolved = place;
    resolved.site = resolve(place, memory);
    resolved.deferred.clear();
    SiteReader reader(builder_, resolved.site, memory);
    Value value = read(reader, resolved);
    for (const Value index : place.deferred) value = choose_part(value, index);
    return value;
  }
  const Type stored = types_.stored(type, place.form);
  if (stored == type || is_leaf(type)) {
    const Value value = builder_.load(pointer_to(place), memory);
    value.set_type(stored);
    return stored == type ? value : from_stored(value, type);
  }
  Values parts;
  for (Word i = 0; i < length_of(type); ++i)
    parts.push_back(load(step(place, builder_.word(i).value), for_part(memory, place, i)));
  return builder_.construct(type, parts);
}

void PlaceBuilder::store(const Place& place, Value value, ir::MemoryOperands memory) {
  const Type type = place.type;
  if (place.is_in_run()) {
    Place resolved = place;
    resolved.site = resolve(place, memory);
    writer_.move_to(resolved.site, memory);
    return write(resolved, value);
  }
  const Type stored = types_.stored(type, place.form);
  if (stored == type || is_leaf(type)) {
    writer_.flush();
    const Value pointer = pointer_to(place);
    builder_.store(pointer, stored == type ? value : to_stored(value, stored), memory);
    return;
  }
  for (Word i = 0; i < length_of(type); ++i) {
    const Place part = step(place, builder_.word(i).value);
    store(part, builder_.extract(value, i), for_part(memory, place, i));
  }
}

// A part is as aligned as the whole and its offset both are.
ir::MemoryOperands PlaceBuilder::for_part(ir::MemoryOperands memory, const Place& whole, Word index) {
  if (!memory.alignment) return memory;
  const Word offset = whole.type.is(Op::TypeStruct)
                          ? whole.type.member_decoration(index, Decoration::Offset).value_or(0)
                          : index * types_.stride(whole.type, whole.form, {});
  const Word both = offset | memory.alignment;
  memory.alignment = both & -both;
  return memory;
}

}  // namespace hone::passes::narrow
