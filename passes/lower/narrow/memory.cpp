// Rewrites the variables whose type changes, and the instructions that access them.
#include "ir/memory.hpp"
#include "ir/analysis/variable_uses.hpp"
#include "ir/pass.hpp"
#include "passes/lower/narrow/pointers.hpp"
#include "passes/lower/narrow/steps.hpp"

namespace hone::passes::narrow {
namespace {

constexpr std::uint32_t max_waiting = 64;

class MemoryLowering {
 public:
  MemoryLowering(NarrowBuilder& builder, MemoryTypes& types)
      : builder_(builder),
        module_(builder.module),
        targets_(builder.targets),
        types_(types),
        places_(builder, types),
        pointers_(builder, types, places_) {}

  void run(Result& result) {
    bool needs_padding = false;
    for (const ir::Id id : std::vector(module_.globals))
      if (const auto variable = module_[id].as<ir::Variable>()) needs_padding |= prepare(variable);
    if (needs_padding)
      retype::add_note(
          result, "buffers are now accessed in whole words, so the range bound to each must be a multiple of 4 bytes");
    for (const ir::Function function : module_.functions())
      for (const ir::Block block : function.blocks()) number_stores(block);
    ir::for_each_instruction(module_, ir::Preserves::control_flow,
                             [&](ir::Builder&, Instruction user) { return rewrite(user); });
    pointers_.finish();
  }

 private:
  // Gives whether it is a buffer whose last word may reach past its data.
  bool prepare(ir::Variable variable) {
    const Type type = variable.data_type();
    const Form form = pointers_.form_of(variable);
    if (!pointers_.changes(type, form)) return false;
    if (!variable.is(Op::Variable)) variable.set_untyped_data_type(types_.stored(type, form));
    const Type block = type.without_arrays();
    retype::TypeContents widened(
        module_, [&](Type scalar) { return is_narrow(scalar) && targets_.removes_from(form.storage, scalar); });
    const bool is_widened = form.kind == Form::interface && widened.has_scalar(type);
    if (variable.storage_class() == StorageClass::Output && is_widened &&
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

  // Rewritten access chains index the new types, so what may alias is settled before any is rewritten.
  void number_stores(ir::Block block) {
    std::vector<Value> stored;
    for (const Instruction instruction : block.instructions()) {
      const auto access = instruction.as<ir::Access>();
      if (!access || ir::is_invocation_private(access.pointer())) continue;
      if (access.is(Op::Store)) stored.push_back(access.pointer());
      std::size_t number = stored.size();
      while (number > 0 && stored.size() - number < max_waiting && !ir::may_alias(stored[number - 1], access.pointer()))
        --number;
      last_store_[access] = static_cast<std::uint32_t>(number);
    }
  }

  // Stores wait for their neighbours until something could tell.
  void flush_if_seen_by(Instruction user) {
    if (places_.writer().is_empty() || spirv::is_debug(user.op())) return;
    if (const auto store = user.as<ir::Store>();
        store && (pointers_.is_tracked(store.pointer()) || ir::is_invocation_private(store.pointer())) &&
        !ir::is_ordered_access(store))
      return;
    if (user.is(Op::Load) && !ir::is_ordered_access(user) && last_store_.get(user) < first_waiting_) return;
    const bool ends_block = ir::is_terminator(user.op()) || user == user.block().merge_instruction();
    if (ends_block || ir::may_read(user.op()) || ir::may_write(user.op())) places_.writer().flush();
  }

  bool rewrite(Instruction user) {
    places_.work_for(user);
    flush_if_seen_by(user);
    if (spirv::is_debug(user.op())) return false;
    if (const auto access = user.as<ir::Access>()) return rewrite_access(access);
    const bool follows = user.is(Op::CopyObject) || user.as<ir::AnyChain>();
    const bool measures = user.is(Op::ArrayLength) || user.is(Op::UntypedArrayLengthKHR);
    if (!follows && !measures && !interpolates(user)) return pointers_.pass(user);
    // The untyped forms name a type before their pointer.
    const bool is_untyped = user.is(Op::UntypedArrayLengthKHR) || ir::has_trait(user.op(), ir::trait::untyped_chain);
    const std::optional<Place> place =
        is_untyped ? pointers_.place_of(user.operand(1), Type(user.operand(0)))
                   : pointers_.place_of(user.operand(user.is(Op::ExtInst) ? ir::Extended::first_argument : 0));
    if (!place) return false;
    if (follows)
      pointers_.follow(user, *place);
    else if (measures)
      lower_array_length(user, *place);
    else
      lower_interpolation(user, *place);
    return true;
  }

  static bool interpolates(Instruction user) {
    return user.is(Op::GlslInterpolateAtCentroid) || user.is(Op::GlslInterpolateAtSample) ||
           user.is(Op::GlslInterpolateAtOffset) ||
           retype::extended_number(user, "SPV_AMD_shader_explicit_vertex_parameter");
  }

  bool rewrite_access(ir::Access access) {
    const auto store = access.as<ir::Store>();
    const bool passes_pointer = store && pointers_.pass(store.use_of_value());
    const Value pointer = access.pointer();
    const Type type = store ? store.value().type() : access.type();
    const std::optional<Place> place =
        pointer.type().pointee() ? pointers_.place_of(pointer) : pointers_.place_of(pointer, type);
    if (!place) return passes_pointer;
    if (!store) {
      builder_.replace(access, places_.load(*place, access.memory_operands()));
      return true;
    }
    const std::uint32_t number = last_store_.get(store);
    if (places_.writer().is_empty()) first_waiting_ = number;
    const bool may_wait = !ir::is_ordered_access(store) && number < first_waiting_ + max_waiting;
    places_.store(*place, store.value(), store.memory_operands());
    if (!may_wait) places_.writer().flush();
    builder_.erase(store);
    return true;
  }

  void lower_array_length(Instruction length, const Place& place) {
    const std::uint32_t position = length.first_literal();
    const Member member = types_.member(place.type, length.literal(position), place.form);
    const Word stride = types_.stride(place.type.element(length.literal(position)), place.form, {});
    length.set_literal(position, member.index);
    if (place.site.untyped_base) length.set_operand(0, place.site.untyped_base);
    if (member.run == Run::none) return;
    const Expr units = builder_.wrap(builder_.emit(length.op(), builder_.uint, length.operands()));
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
  Pointers pointers_;
  // A block's stores count from 1. For a store, this is its number; for a load, that of the last one that it may see.
  ir::IdMap<std::uint32_t> last_store_;
  std::uint32_t first_waiting_ = 0;  // the writer holds no earlier store
};

}  // namespace

void lower_memory(NarrowBuilder& builder, MemoryTypes& types, Result& result) {
  MemoryLowering(builder, types).run(result);
}

}  // namespace hone::passes::narrow
