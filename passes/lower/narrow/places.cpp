// Following a pointer to its place.
#include "passes/lower/narrow/places.hpp"

#include <utility>

#include "ir/analysis/structure.hpp"

namespace hone::passes::narrow {

void PlaceBuilder::work_for(Instruction user) {
  user_ = user;
  builder_.stand_before(user);
}

Place PlaceBuilder::place_at(Value pointer, Type type, Form form, bool is_untyped) {
  Place place{type, form};
  place.site.root = pointer;
  place.site.flags = pointer.flags() & ir::flag::non_uniform;
  if (is_untyped) place.site.untyped_base = types_.stored(type, form);
  if (!types_.is_packed(type, form)) return place;
  place.site.run = Run::words;
  const auto chain = pointer.as<ir::AnyChain>();
  if (form.storage == StorageClass::PhysicalStorageBuffer)
    place.address = {pointer, types_.alignment(type, form), pair_constant(builder_, 0)};
  else if (is_untyped && chain && types_.alignment(chain.type_after(chain.index_count()), form) < 4)
    builder_.targets.refuse(user_, type, "it reads one narrow type as another, of which only one is lowered");
  else if (is_untyped)
    use_untyped_words(place);
  else if (!pointer.is(Op::Variable))
    builder_.targets.refuse(user_, type,
                            "its pointer to 8- or 16-bit values comes from a variable or a function's result");
  return place;
}

// Through an untyped pointer, an access may reach past the run in which it starts.
void PlaceBuilder::use_untyped_words(Place& place) {
  place.site.untyped_base = types_.words_at_untyped_pointer(place.form);
  place.site.run = place.form.kind == Form::std140 ? Run::quads : Run::words;
  place.site.member.reset();
  place.site.constant += std::exchange(place.run_start, 0);
}

Value PlaceBuilder::pointer_to(const Place& place) {
  return place.indices.empty() ? place.site.root : chain_from(builder_, place.site, place.indices, place.type);
}

Place PlaceBuilder::step(Place place, Value index) {
  const Type type = place.type;
  const auto number = static_cast<Word>(index.bits().value_or(0));
  if (type.is(Op::TypeStruct) && builder_.module.has_ordered_memory) {
    place.is_coherent |= type.member_decoration(number, Decoration::Coherent).has_value();
    place.is_volatile |= type.member_decoration(number, Decoration::Volatile).has_value();
  }
  if (!place.is_in_run()) {
    const Member member = type.is(Op::TypeStruct) ? types_.member(type, number, place.form) : Member();
    if (member.run == Run::none)
      place.indices.push_back(type.is(Op::TypeStruct) ? builder_.word(member.index).value : index);
    Place inner = place;
    inner.type = type.indexed_by(index);
    // In shared memory, an array of arrays whose length is a specialization constant is an array of runs.
    const bool is_run_itself = member.run == Run::none && types_.is_packed(inner.type, place.form);
    if (member.run == Run::none && !is_run_itself) return inner;
    inner.site.root = pointer_to(place);
    inner.indices.clear();
    inner.site.run = is_run_itself ? Run::words : member.run;
    if (!is_run_itself) inner.site.member = member.index;
    inner.site.constant = member.offset;
    inner.matrix = member.matrix;
    inner.run_start = member.run_start;
    if (inner.site.untyped_base) use_untyped_words(inner);
    return inner;
  }

  const bool is_read_only = place.form.kind == Form::std140 || place.form.storage == StorageClass::PushConstant;
  const bool is_within_value = type.is_vector() || type.is(Op::TypeMatrix);
  if (!place.deferred.empty() || (is_read_only && is_within_value && !index.is_constant())) {
    place.deferred.push_back(index);
    return place;
  }
  if (type.is(Op::TypeStruct)) {
    const Member member = types_.packed_member(type, number, place.form);
    place.site.constant += member.offset;
    place.matrix = member.matrix;
  } else if (const Word stride = types_.stride(type, place.form, place.matrix); type.is(Op::TypeRuntimeArray)) {
    place = step_over(place, index, stride);
  } else {
    advance(builder_, place.site, index, stride);
  }
  place.type = type.indexed_by(index);
  return place;
}

// An address reaches further than a 32-bit offset, so here an unbounded index takes 64-bit arithmetic.
Place PlaceBuilder::step_over(Place place, Value index, Word stride) {
  const bool is_near = index.bits() && *index.bits() < 128 && stride < 1U << 16;
  if (place.form.storage != StorageClass::PhysicalStorageBuffer || is_near) {
    advance(builder_, place.site, index, stride);
    return place;
  }
  if (!place.address) place.address = address_of_run(place);
  SplitIndex split{index, 0, 1};
  if (index.type().width() < 64 && !index.bits()) split = split_index(builder_, index);
  place.site.constant += split.constant * stride;
  Place::Address& address = *place.address;
  address.displacement =
      address.displacement + int64::split(builder_, split.term, true) * pair_constant(builder_, stride);
  const Word step = split.alignment * stride;
  address.displacement_alignment = std::min(address.displacement_alignment, step % 4 == 0   ? 4
                                                                            : step % 2 == 0 ? 2U
                                                                                            : 1U);
  return place;
}

// Turns the way to a run in a struct into an address and an offset.
Place::Address PlaceBuilder::address_of_run(Place& place) {
  place.site.constant += std::exchange(place.run_start, 0);
  place.site.run = Run::words;
  return {place.site.root, 4, pair_constant(builder_, 0)};
}

Expr PlaceBuilder::offset_in_run(const Site& site) {
  Expr offset = builder_.word(site.constant);
  if (site.bytes) offset = builder_.wrap(site.bytes) + offset;
  return site.words ? (builder_.wrap(site.words) << 2) + offset : offset;
}

SplitPointer PlaceBuilder::split_pointer(const Place& place) {
  const Site& site = place.site;
  Operands operands{site.root};
  if (site.member) operands.add(builder_.word(*site.member).value);
  if (site.run == Run::words) operands.add(builder_.word(0).value);
  Value first = site.root;
  if (site.run != Run::variable) {
    first = builder_.emit(Op::AccessChain, first_word_type(place.form), operands);
    first.set_flags(site.flags);
  }
  return {first, offset_in_run(site).value};
}

Place PlaceBuilder::place_at(SplitPointer pointer, Type type, Form form) {
  Place place{type, form};
  place.site = {.root = pointer.first_word,
                .run = Run::variable,
                .bytes = pointer.offset,
                .granule = types_.alignment(type, form),
                .flags = static_cast<ir::Flags>(pointer.first_word.flags() & ir::flag::non_uniform)};
  return place;
}

Value PlaceBuilder::address_of(const Place& original, Type pointer) {
  Place place = original;
  const Place::Address address = place.address ? *place.address : address_of_run(place);
  const Expr offset = offset_in_run(place.site);
  const int64::Pair origin = int64::split(builder_, address.origin);
  return join(origin + address.displacement + zero_extend(offset), pointer);
}

// Gives the site of an access, with all that its alignment tells, and makes `memory` fit its words.
Site PlaceBuilder::resolve(const Place& place, ir::MemoryOperands& memory) {
  Site site = place.site;
  const bool is_word_aligned = memory.alignment >= 4;
  memory.alignment = place.form.storage == StorageClass::PhysicalStorageBuffer ? 4 : 0;
  if (const auto& address = place.address) {
    const ir::Block here = user_.block();
    const ir::Block shown = aligned_from_.get(address->origin);
    bool is_origin_aligned = shown && ir::dominance(here.function()).dominates(shown, here);
    if (!is_origin_aligned && is_word_aligned && address->displacement_alignment == 4 && !site.bytes &&
        site.constant % 4 == 0) {
      is_origin_aligned = true;
      aligned_from_[address->origin] = here;
    }
    const Word alignment = std::min(is_origin_aligned ? 4 : address->origin_alignment, address->displacement_alignment);
    int64::Pair start = int64::split(builder_, address->origin) + address->displacement;
    if (alignment < 4) {
      site.bytes = (site.bytes ? (start.low & 3) + builder_.wrap(site.bytes) : start.low & 3).value;
      site.granule = std::min(site.granule, alignment);
      start.low = start.low & ~3U;
    }
    const Type block = types_.words_at_address(place.is_coherent, place.is_volatile);
    site.root = join(start, builder_.module.pointer_type(StorageClass::PhysicalStorageBuffer, block));
    site.untyped_base = {};
    site.member = 0;
  }
  if (is_word_aligned && site.bytes && site.run == Run::words) {
    const Expr words = (builder_.wrap(site.bytes) + site.constant % 4) >> 2;
    site.words = (site.words ? words + builder_.wrap(site.words) : words).value;
    site.bytes = {};
    site.granule = 4;
    site.constant -= site.constant % 4;
  }
  return site;
}

}  // namespace hone::passes::narrow
