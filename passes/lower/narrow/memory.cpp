// Follows the pointers into memory whose type changes. One that leads into a run of words is not rebuilt but only
// tracked, as a Place, until a load or a store needs it.
#include "ir/memory.hpp"
#include "ir/analysis/variable_uses.hpp"
#include "ir/pass.hpp"
#include "passes/lower/narrow/places.hpp"
#include "passes/lower/narrow/steps.hpp"

namespace hone::passes::narrow {
namespace {

class MemoryLowering {
 public:
  MemoryLowering(NarrowBuilder& builder, MemoryTypes& types)
      : builder_(builder), module_(builder.module), targets_(builder.targets), types_(types), places_(builder, types) {}

  void run(Result& result) {
    bool needs_padding = false;
    for (const ir::Id id : std::vector(module_.globals))
      if (const auto variable = module_[id].as<ir::Variable>()) needs_padding |= prepare(variable);
    if (needs_padding)
      retype::add_note(
          result, "buffers are now accessed in whole words, so the range bound to each must be a multiple of 4 bytes");
    ir::for_each_instruction(module_, ir::Preserves::control_flow,
                             [&](ir::Builder&, Instruction user) { return rewrite(user); });
    pass_pointers_to_phis();
    for (const Value pointer : stale_pointers_) pointer.erase();
  }

 private:
  // A chain into a uniform block has the form of its variable.
  Form form_of(Value pointer) {
    if (pointer.type().storage_class() != StorageClass::Uniform) return types_.form_of(pointer.type());
    const Value root = ir::root_of(pointer);
    if (forms_.get(root).kind == Form::untouched) forms_[root] = types_.form_of(root.type());
    return forms_[root];
  }

  bool changes(Type type, Form form) { return type && types_.stored(type, form) != type; }
  bool leads_to_change(Value pointer) {
    return pointer.type().is(Op::TypePointer) && !pointer.is(Op::Function) &&
           changes(pointer.type().pointee(), form_of(pointer));
  }

  // Gives whether it is a buffer whose last word may reach past its data.
  bool prepare(ir::Variable variable) {
    const Type type = variable.data_type();
    const Form form = form_of(variable);
    if (!changes(type, form)) return false;
    if (!variable.is(Op::Variable)) refuse_untyped(variable, type);
    const Type block = type.without_arrays();
    if (variable.storage_class() == StorageClass::Output && targets_.lowers_storage(16) &&
        (variable.has_decoration(Decoration::Offset) || block.has_member_decoration(Decoration::Offset)))
      targets_.refuse(variable, type, "transform feedback would capture 32 bits of each value");
    // Storing a byte reads its word.
    variable.filter_annotations([](ir::Annotation note) { return !note.says(Decoration::NonReadable); });

    // Shared memory has no other initializer than null. A type that is only stored has no constants.
    const bool stays_null =
        form.kind != Form::interface || (targets_.lowers_storage(16) && variable.initializer().is(Op::ConstantNull));
    if (variable.initializer() && stays_null)
      variable.set_initializer(module_.null_constant(types_.stored(type, form)));
    else
      retype::move_initializer_to_code(targets_.feature(type), variable);
    const bool is_bound = form.storage == StorageClass::StorageBuffer || form.storage == StorageClass::Uniform;
    return is_bound && types_.ends_within_word(block, form);
  }

  [[noreturn]] void refuse_untyped(Instruction user, Type type) const {
    targets_.refuse(user, type, "it reaches narrow values through an untyped pointer");
  }

  std::optional<Place> place_of(Value pointer) {
    if (const std::uint32_t index = place_index_.get(pointer)) return tracked_[index - 1];
    return leads_to_change(pointer) ? std::optional(places_.place_at(pointer, form_of(pointer))) : std::nullopt;
  }

  // Stores wait for their neighbours until something could tell.
  void flush_if_seen_by(Instruction user) {
    if (places_.writer().is_empty() || spirv::is_debug(user.op())) return;
    if (const auto store = user.as<ir::Store>();
        store && (place_index_.get(store.pointer()) || ir::is_invocation_private(store.pointer())) &&
        !ir::is_ordered_access(store))
      return;
    if (const auto load = user.as<ir::Load>();
        load && !ir::is_ordered_access(load) &&
        std::ranges::none_of(waiting_, [&](Value stored) { return ir::may_alias(stored, load.pointer()); }))
      return;
    const bool ends_block = ir::is_terminator(user.op()) || user == user.block().merge_instruction();
    if (ends_block || ir::may_read(user.op()) || ir::may_write(user.op())) flush();
  }

  void flush() {
    places_.writer().flush();
    waiting_.clear();
  }

  bool rewrite(Instruction user) {
    places_.work_for(user);
    flush_if_seen_by(user);
    if (spirv::is_debug(user.op()) || user.is(Op::Phi)) return false;
    if (const auto chain = user.as<ir::AnyChain>();
        chain && chain.is_untyped() && changes(chain.base_type(), form_of(chain)))
      refuse_untyped(chain, chain.base_type());
    if (const auto access = user.as<ir::Access>()) return rewrite_access(access);
    const bool follows = user.is(Op::CopyObject) || (user.as<ir::AnyChain>() && !ir::AnyChain(user).is_untyped());
    if (follows || user.is(Op::ArrayLength) || interpolates(user)) {
      const std::optional<Place> place = place_of(pointer_of(user));
      if (!place) return false;
      if (follows)
        follow(user, *place);
      else if (user.is(Op::ArrayLength))
        lower_array_length(ir::ArrayLength(user), *place);
      else
        lower_interpolation(user, *place);
      return true;
    }
    bool progress = false;
    user.for_each_use([&](ir::Use use) { progress |= pass_pointer(use); });
    return progress;
  }

  static bool interpolates(Instruction user) {
    return user.is(Op::GlslInterpolateAtCentroid) || user.is(Op::GlslInterpolateAtSample) ||
           user.is(Op::GlslInterpolateAtOffset) ||
           retype::extended_number(user, "SPV_AMD_shader_explicit_vertex_parameter");
  }
  static Value pointer_of(Instruction user) {
    return user.operand(user.is(Op::ExtInst) ? ir::Extended::first_argument : 0);
  }

  bool rewrite_access(ir::Access access) {
    const auto store = access.as<ir::Store>();
    const bool passes_pointer = store && pass_pointer(store.use_of_value());
    const Value pointer = access.pointer();
    const Type type = store ? store.value().type() : access.type();
    if (!pointer.type().pointee() && changes(type, form_of(pointer))) refuse_untyped(access, type);
    const std::optional<Place> place = place_of(pointer);
    if (!place) return passes_pointer;
    if (!store) {
      builder_.replace(access, places_.load(*place, access.memory_operands()));
      return true;
    }
    constexpr std::size_t max_waiting = 64;
    const bool may_wait = !ir::is_ordered_access(store) && waiting_.size() < max_waiting;
    places_.store(*place, store.value(), store.memory_operands());
    waiting_.push_back(pointer);
    if (!may_wait) flush();
    builder_.erase(store);
    return true;
  }

  void follow(Value pointer, Place place) {
    place.site.flags |= pointer.flags() & ir::flag::non_uniform;
    const auto chain = pointer.as<ir::AnyChain>();
    const bool steps_over = chain && chain.starts_with_element();
    if (steps_over && place.is_in_run()) {
      const Word stride = chain.base().type().decoration(Decoration::ArrayStride).value_or(0);
      place = places_.step_over(place, chain.index(0), stride);
    } else if (steps_over) {
      place.site.root = builder_.emit(chain.op(), chain.base().type(), {chain.base(), chain.index(0)});
      place.site.root.set_flags(place.site.flags);
      if (place.form.storage == StorageClass::Uniform) forms_[place.site.root] = place.form;
    }
    for (std::uint32_t i = steps_over; chain && i < chain.index_count(); ++i)
      place = places_.step(place, chain.index(i));
    if (place.is_in_run()) {
      tracked_.push_back(place);
      place_index_[pointer] = static_cast<std::uint32_t>(tracked_.size());
      stale_pointers_.push_back(pointer);
    } else if (chain) {
      // In place, since it may be decorated, and its type may have a stride.
      chain.rewrite(steps_over ? Op::AccessChain : chain.op(), Operands{place.site.root}.add_ids(place.indices));
    }
  }

  // Any other use of a pointer.
  bool pass_pointer(ir::Use use) {
    const Value pointer = use.value();
    const Instruction user = use.user;
    if (ir::has_trait(user.op(), ir::trait::cooperative_memory) && leads_to_change(pointer))
      targets_.refuse(user, pointer.type(), "cooperative loads and stores need the memory's own type");
    const std::uint32_t index = place_index_.get(pointer);
    if (!index) return false;
    const Place& place = tracked_[index - 1];
    if (place.form.storage != StorageClass::PhysicalStorageBuffer)
      targets_.refuse(user, pointer.type(), "it takes a pointer to bytes that are now parts of words");
    if (ir::is_terminator(user.op())) builder_.cursor = ir::Cursor::before_exit(user.block());
    use.set(places_.address_of(place, pointer.type()));
    return true;
  }

  // Their entries may come later than they do.
  void pass_pointers_to_phis() {
    ir::for_each_instruction(module_, ir::Preserves::control_flow, [&](ir::Builder&, Instruction phi) {
      bool progress = false;
      if (!phi.is(Op::Phi) || !phi.type().is_pointer()) return false;
      phi.for_each_use([&](ir::Use use) {
        if (!place_index_.get(use.value())) return;
        places_.work_for(ir::Cursor::before_exit(use.place()).next());
        progress |= pass_pointer(use);
      });
      return progress;
    });
  }

  void lower_array_length(ir::ArrayLength length, const Place& place) {
    const Member member = types_.member(place.type, length.member(), place.form);
    const Word stride = types_.stride(place.type.element(length.member()), place.form, {});
    length.set_literal(1, member.index);
    if (member.run == Run::none) return;
    const Expr units = builder_.wrap(builder_.emit(Op::ArrayLength, builder_.uint, length.operands()));
    const Word unit = member.run == Run::quads ? 16 : 4;
    Expr count;
    if (member.offset == 0 && stride % unit == 0) {
      count = apply(Op::UDiv, units, stride / unit);
    } else {
      const Expr bytes = units * unit;
      count =
          apply(Op::UDiv, (member.offset ? apply(Op::GlslUMax, bytes, member.offset) : bytes) - member.offset, stride);
    }
    builder_.replace(length, builder_.from_bits(count, length.type()));
  }

  void lower_interpolation(Instruction call, const Place& place) {
    const Type stored = types_.stored(place.type, place.form);
    if (stored.width() != 32)
      targets_.refuse(call, place.type, "interpolating a half needs Float16; lower storage16 too");
    const Value wide = builder_.insert(module_.clone(call));
    wide.set_type(stored);
    builder_.replace(call, places_.from_stored(wide, call.type()));
  }

  NarrowBuilder& builder_;
  ir::Module& module_;
  const Targets& targets_;
  MemoryTypes& types_;
  PlaceBuilder places_;
  std::vector<Place> tracked_;
  ir::IdMap<std::uint32_t> place_index_;  // from 1
  ir::IdMap<Form> forms_;
  std::vector<Value> stale_pointers_;
  Values waiting_;  // the original pointers of the stores that the writer holds
};

}  // namespace

void lower_memory(NarrowBuilder& builder, MemoryTypes& types, Result& result) {
  MemoryLowering(builder, types).run(result);
}

}  // namespace hone::passes::narrow
