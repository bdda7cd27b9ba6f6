#include "passes/lower/narrow/pointers.hpp"

#include "ir/deref.hpp"

namespace hone::passes::narrow {

Pointers::Pointers(NarrowBuilder& builder, MemoryTypes& types, PlaceBuilder& places)
    : builder_(builder), types_(types), places_(places) {
  for (const ir::Function function : builder.module.functions()) {
    for (std::uint32_t i = 0, count = function.parameter_count(); i < count; ++i) {
      const Value parameter = function.parameter(i);
      if (!is_split(parameter)) continue;
      const Value first_word = builder.module.clone(parameter);
      first_word.set_type(places.first_word_type(form_of(parameter)));
      first_word.filter_annotations([](ir::Annotation note) { return !note.says(Decoration::NonReadable); });
      const Value offset = builder.module.create(Op::FunctionParameter, builder.uint);
      function.set_parameter(i, first_word);
      function.set_operands(function.operands().add(offset));
      track_split(parameter, {first_word, offset});
    }
  }
}

Form Pointers::form_of(Value pointer) {
  const StorageClass storage = pointer.type().storage_class();
  if (storage != StorageClass::Uniform) return types_.form_of(storage, {});
  const Value root = ir::root_of(pointer);
  const auto variable = root.as<ir::Variable>();
  if (forms_.get(root).kind == Form::untouched)
    forms_[root] = types_.form_of(storage, variable ? variable.data_type() : root.type().pointee());
  return forms_[root];
}

bool Pointers::leads_to_change(Value pointer) {
  return pointer.type().is(Op::TypePointer) && !pointer.is(Op::Function) &&
         changes(pointer.type().pointee(), form_of(pointer));
}

// Whether a pointer of its type becomes two values.
bool Pointers::is_split(Value pointer) {
  if (!leads_to_change(pointer)) return false;
  const Form form = form_of(pointer);
  return form.storage != StorageClass::PhysicalStorageBuffer && types_.is_packed(pointer.type().pointee(), form);
}

std::optional<Place> Pointers::place_of(Value pointer) {
  if (const std::uint32_t index = place_index_.get(pointer)) return tracked_[index - 1];
  if (!leads_to_change(pointer)) return {};
  return places_.place_at(pointer, pointer.type().pointee(), form_of(pointer), false);
}

std::optional<Place> Pointers::place_of(Value pointer, Type type) {
  if (is_tracked(pointer)) {
    Place place = tracked_[place_index_.get(pointer) - 1];
    if (type != place.type) place.matrix = {};
    place.type = type;
    return place;
  }
  const Form form = types_.form_of(pointer.type().storage_class(), type);
  return changes(type, form) ? std::optional(places_.place_at(pointer, type, form, true)) : std::nullopt;
}

void Pointers::track(Value pointer, const Place& place) {
  tracked_.push_back(place);
  place_index_[pointer] = static_cast<std::uint32_t>(tracked_.size());
}

void Pointers::track_split(Value original, SplitPointer parts) {
  parts.first_word.set_flags(original.flags() & ir::flag::non_uniform);
  track(original, places_.place_at(parts, original.type().pointee(), form_of(original)));
  stale_.push_back(original);
}

void Pointers::follow(Value pointer, Place place) {
  place.site.flags |= pointer.flags() & ir::flag::non_uniform;
  const auto chain = pointer.as<ir::AnyChain>();
  const bool steps_over = chain && chain.starts_with_element();
  if (steps_over && place.is_in_run()) {
    const Word stride =
        (chain.is_untyped() ? chain.type() : chain.base().type()).decoration(Decoration::ArrayStride).value_or(0);
    place = places_.step_over(place, chain.index(0), stride);
  } else if (steps_over) {
    place.site.root =
        chain.is_untyped()
            ? builder_.emit(chain.op(), chain.type(), {place.site.untyped_base, chain.base(), chain.index(0)})
            : builder_.emit(chain.op(), chain.base().type(), {chain.base(), chain.index(0)});
    place.site.root.set_flags(place.site.flags);
  }
  for (std::uint32_t i = steps_over; chain && i < chain.index_count(); ++i) place = places_.step(place, chain.index(i));
  if (place.is_in_run()) {
    track(pointer, place);
    stale_.push_back(pointer);
  } else if (chain && chain.is_untyped()) {
    chain.rewrite(Op::UntypedAccessChainKHR, Operands{place.site.untyped_base, place.site.root}.add_ids(place.indices));
  } else if (chain) {
    // In place, since it may be decorated, and its type may have a stride.
    chain.rewrite(steps_over ? Op::AccessChain : chain.op(), Operands{place.site.root}.add_ids(place.indices));
  }
}

SplitPointer Pointers::split(Instruction user, Value pointer) {
  if (pointer.is(Op::ConstantNull) || pointer.is_undefined())
    return {builder_.module.intern(pointer.op(), places_.first_word_type(form_of(pointer))), builder_.word(0).value};
  const std::optional<Place> place = place_of(pointer);
  if (!place) throw ir::InvalidModule(std::string("Op") + name_of(user.op()) + " mixes pointers of two types");
  return places_.split_pointer(*place);
}

void Pointers::pass_arguments(ir::Call call) {
  for (std::uint32_t i = 0, count = call.argument_count(); i < count; ++i) {
    if (!is_split(call.argument(i))) continue;
    const SplitPointer parts = split(call, call.argument(i));
    call.set_argument(i, parts.first_word);
    call.set_operands(call.operands().add(parts.offset));
  }
}

void Pointers::compare(ir::Binary comparison) {
  const SplitPointer left = split(comparison, comparison.left());
  const SplitPointer right = split(comparison, comparison.right());
  const Expr difference = builder_.wrap(left.offset) - builder_.wrap(right.offset);
  Value result;
  if (comparison.is(Op::PtrDiff)) {
    // Both are in one array, and so in one run.
    const Word stride = comparison.left().type().decoration(Decoration::ArrayStride).value_or(1);
    result = builder_.from_bits(apply(Op::SDiv, difference, stride), comparison.type(),
                                comparison.type().width() == 64 ? extension::sign : extension::any);
  } else {
    const Expr same_run =
        builder_.wrap(builder_.emit(Op::PtrEqual, comparison.type(), {left.first_word, right.first_word}));
    const Expr same = both(same_run, equal(difference, 0));
    result = (comparison.is(Op::PtrEqual) ? same : apply(Op::LogicalNot, same)).value;
  }
  builder_.replace(comparison, result);
}

bool Pointers::pass(Instruction user) {
  if (const auto phi = user.as<ir::Phi>()) {
    if (!phi.type().is_pointer()) return false;
    phis_.push_back(phi);
    if (!is_split(phi)) return false;
    const ir::Phi first_word = builder_.phi(phi.block(), places_.first_word_type(form_of(phi)));
    track_split(phi, {first_word, builder_.phi(phi.block(), builder_.uint)});
    return true;
  }
  if (const auto choice = user.as<ir::Select>(); choice && is_split(choice)) {
    const SplitPointer a = split(choice, choice.if_true());
    const SplitPointer b = split(choice, choice.if_false());
    const Value first_word =
        builder_.emit(Op::Select, a.first_word.type(), {choice.condition(), a.first_word, b.first_word});
    track_split(choice, {first_word, builder_.select(choice.condition(), a.offset, b.offset)});
    return true;
  }
  if ((user.is(Op::PtrEqual) || user.is(Op::PtrNotEqual) || user.is(Op::PtrDiff)) &&
      is_split(ir::Binary(user).left())) {
    compare(ir::Binary(user));
    return true;
  }
  bool progress = user.is(Op::FunctionCall);
  if (progress) pass_arguments(ir::Call(user));
  user.for_each_use([&](ir::Use use) { progress |= pass(use); });
  return progress;
}

bool Pointers::pass(ir::Use use) {
  const Value pointer = use.value();
  const Instruction user = use.user;
  if (ir::has_trait(user.op(), ir::trait::cooperative_memory) && leads_to_change(pointer))
    builder_.targets.refuse(user, pointer.type(), "cooperative loads and stores need the memory's own type");
  if (!is_tracked(pointer)) return false;
  const Place& place = tracked_[place_index_.get(pointer) - 1];
  if (place.form.storage != StorageClass::PhysicalStorageBuffer)
    builder_.targets.refuse(user, pointer.type(), "it needs a pointer to bytes that are now parts of words");
  if (ir::is_terminator(user.op())) builder_.cursor = ir::Cursor::before_exit(user.block());
  use.set(places_.address_of(place, pointer.type()));
  return true;
}

void Pointers::finish() {
  for (const ir::Phi phi : phis_) {
    const std::optional<Place> place = is_tracked(phi) ? place_of(phi) : std::nullopt;
    for (std::uint32_t i = 0; i < phi.entry_count(); ++i) {
      places_.work_for(ir::Cursor::before_exit(phi.from(i)).next());
      if (!place) {
        pass(ir::Use{phi, 2 * i});
        continue;
      }
      const SplitPointer parts = split(phi, phi.value(i));
      ir::Phi(place->site.root).add_entry(parts.first_word, phi.from(i));
      ir::Phi(place->site.bytes).add_entry(parts.offset, phi.from(i));
    }
  }
  for (const Value pointer : stale_) pointer.erase();
}

}  // namespace hone::passes::narrow
