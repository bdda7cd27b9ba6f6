// Packing moves no byte, and an untyped pointer is only an address. So each instruction that gives one a type is
// rewritten on its own, whatever the pointer came from.
#include "ir/analysis/variable_uses.hpp"
#include "ir/pass.hpp"
#include "passes/lower/int64/places.hpp"

namespace hone::passes::int64 {
namespace {

bool is_untyped_uniform(Value pointer) {
  return pointer.type().is(Op::TypeUntypedPointerKHR) && pointer.type().storage_class() == ir::StorageClass::Uniform;
}

class UntypedRepacker {
 public:
  UntypedRepacker(WordBuilder& builder, PackedTypes& types) : builder_(builder), types_(types) {}

  bool rewrite(Instruction user) {
    if (const auto load = user.as<ir::Load>()) return rewrite_load(load);
    const auto chain = user.as<ir::AnyChain>();
    return chain && chain.is_untyped() && !chain.starts_with_element() && rewrite_chain(chain);
  }

 private:
  // `pointer`, as `user` sees it.
  Place place_at(Value pointer, Type type, Instruction user) {
    const Type untyped = is_untyped_uniform(pointer) ? pointer.type() : user.type();
    return Place{.types = &types_,
                 .type = type,
                 .halves = {{{pointer}, {pointer}}},
                 .untyped = Place::Untyped{types_.packed(type, Slots::uniform), untyped},
                 .flags = static_cast<ir::Flags>((pointer.flags() | user.flags()) & ir::flag::non_uniform)}
        .settled();
  }

  bool rewrite_load(ir::Load load) {
    if (!is_untyped_uniform(load.pointer()) || !types_.needs_packing(load.type())) return false;
    const Place place = place_at(load.pointer(), load.type(), load);
    builder_.replace(load, PlaceBuilder(builder_, types_, load).load(place));
    return true;
  }

  bool rewrite_chain(ir::AnyChain chain) {
    if (!is_untyped_uniform(chain) || !types_.needs_packing(chain.base_type())) return false;
    PlaceBuilder places(builder_, types_, chain);
    Place place = place_at(chain.base(), chain.base_type(), chain);
    for (const Value index : chain.indices()) place = place.step(index);
    Value pointer = places.pointer_to(place);
    if (place.component) {
      // The two halves are side by side, so any vector can be indexed as one of four components.
      const Expr lane = split(builder_, place.component).low;
      const Expr half = lane >> 1;
      const Expr word = (lane & 1) << 1;
      pointer = builder_.emit(Op::UntypedAccessChainKHR, place.untyped->pointer,
                              {types_.packed_vector(4, Slots::uniform), pointer, half.value, word.value});
      pointer.set_flags(place.flags);
    }
    builder_.replace(chain, pointer);
    return true;
  }

  WordBuilder& builder_;
  PackedTypes& types_;
};

}  // namespace

void repack_untyped_accesses(WordBuilder& builder, PackedTypes& types) {
  for (const ir::Variable variable : ir::globals_of(builder.module, {ir::StorageClass::Uniform}))
    if (is_untyped_uniform(variable) && variable.data_type())
      variable.set_untyped_data_type(types.packed(variable.data_type(), Slots::uniform));
  UntypedRepacker repacker(builder, types);
  ir::for_each_instruction(builder.module, ir::Preserves::control_flow,
                           [&](ir::Builder&, Instruction instruction) { return repacker.rewrite(instruction); });
}

}  // namespace hone::passes::int64
