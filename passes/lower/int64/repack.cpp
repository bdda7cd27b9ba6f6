// Gives uniform blocks and stage interfaces their packed types, and converts at each load and store. Pointers into
// these storage classes cannot be passed or stored, so every access is in sight.
#include "ir/control_flow.hpp"
#include "ir/memory.hpp"
#include "ir/pass.hpp"
#include "passes/lower/int64/packed_types.hpp"

namespace hone::passes::int64 {
namespace {

using ir::Decoration;
using ir::StorageClass;
using spv::ExecutionModel;

// Such a copy is unrolled. Real uniform blocks are far smaller.
constexpr std::uint32_t max_copied_scalars = 1U << 18;

bool is_untyped_uniform(Value pointer) {
  return pointer.type().is(Op::TypeUntypedPointerKHR) && pointer.type().storage_class() == StorageClass::Uniform;
}

// Whether the variable's outermost array counts vertices or primitives, and so takes no Locations.
bool is_per_vertex(Value variable, ExecutionModel stage) {
  const bool is_input = variable.type().storage_class() == StorageClass::Input;
  if (variable.has_decoration(Decoration::Patch) || variable.has_decoration(Decoration::PerTaskNV)) return false;
  if (stage == ExecutionModel::Fragment) return variable.has_decoration(Decoration::PerVertexKHR);
  if (stage == ExecutionModel::TessellationEvaluation || stage == ExecutionModel::Geometry) return is_input;
  return shares_outputs(stage);
}

// The other variables that start within `count` Locations from this one's, and not at their first component.
Values sharing_locations(Value variable, const ir::EntryPoint& entry, Word count) {
  const Word first = variable.decoration(Decoration::Location).value_or(0);
  Values found;
  for (const ir::Id id : entry.interface) {
    const Value other = variable.module()[id];
    if (other != variable && other.decoration(Decoration::Component).value_or(0) != 0 &&
        other.type().storage_class() == variable.type().storage_class() &&
        other.decoration(Decoration::Location).value_or(~0U) - first < count)
      found.push_back(other);
  }
  return found;
}

void note_vertex_attribute(Value variable, const ir::EntryPoint& entry, Result& result) {
  const Type element = variable.type().pointee().without_arrays();
  if (!is_wide(element)) return;
  constexpr std::array old_formats{"R64", "R64G64", "R64G64B64", "R64G64B64A64"};
  constexpr std::array new_formats{"R32G32_UINT", "R32G32B32A32_UINT"};
  // Two scalars in one Location are one attribute.
  const bool is_half = element.components() == 1 && (variable.decoration(Decoration::Component).value_or(0) != 0 ||
                                                     !sharing_locations(variable, entry, 1).empty());
  const Word count = is_half ? 2 : element.components();
  const std::string name = variable.name();
  std::string note = "the vertex attribute " + (name.empty() ? "" : "'" + name + "' ") + "at Location " +
                     std::to_string(variable.decoration(Decoration::Location).value_or(0)) + " must change from " +
                     old_formats.at(count - 1) + (element.is_signed() ? "_SINT" : "_UINT") + " to " +
                     new_formats[count > 1];
  if (count > 2) note += std::string(", with ") + new_formats[count > 3] + " 16 bytes further on at the next Location";
  add_note(result, note + (element == variable.type().pointee() ? "" : ", in each element"));
}

// What a pointer of the original module points at.
struct Place {
  struct Path {
    Value root;
    Values indices;
  };

  Type type;
  std::array<Path, 2> halves;  // the same until they have parted
  bool has_parted = false;
  Type untyped_base;  // the packed type that the paths index, where they start from an untyped pointer
  Value component;    // of `type`, which is then a vector
  ir::Flags flags = 0;

  void append(Value first, Value second) {
    halves[0].indices.push_back(first);
    halves[1].indices.push_back(second);
    has_parted |= first != second;
  }
};

class Repacker {
 public:
  explicit Repacker(WordBuilder& builder)
      : builder_(builder), module_(builder.module), types_(module_), place_index_(module_) {}

  void run(Result& result) {
    for (const ir::Id id : std::vector(module_.globals)) {
      const Value global(&module_, id);
      if (global.is(Op::Variable)) repack_variable(global, result);
      if (global.is(Op::UntypedVariableKHR) && is_untyped_uniform(global) && global.operand_count() > 1)
        global.set_operand(1, types_.packed(Type(global.operand(1)), Slots::uniform));
    }
    ir::for_each_instruction(module_, ir::Preserves::control_flow,
                             [&](ir::Builder&, Instruction instruction) { return rewrite(instruction); });
    for (const Value pointer : stale_pointers_) pointer.erase();
  }

 private:
  void repack_variable(Value variable, Result& result) {
    const StorageClass storage = variable.type().storage_class();
    const Type type = variable.type().pointee();
    const bool is_uniform = storage == StorageClass::Uniform && ir::is_block(variable);
    if (!is_uniform && storage != StorageClass::Input && storage != StorageClass::Output) return;
    const ir::EntryPoint* entry = nullptr;
    for (const ir::EntryPoint& candidate : module_.entry_points)
      if (std::ranges::count(candidate.interface, variable.id())) entry = &candidate;
    const ExecutionModel stage = entry ? entry->model : ExecutionModel::GLCompute;
    const bool is_attribute = storage == StorageClass::Input && stage == ExecutionModel::Vertex;
    if (is_attribute) note_vertex_attribute(variable, *entry, result);
    if (!types_.needs_packing(type)) return;

    const bool is_zeroed = variable.operand_count() > 1 && variable.operand(1).is(Op::ConstantNull);
    if (!is_zeroed) move_initializer_to_code(variable);
    Place place{type, {{{variable}, {variable}}}};
    // A vector of two halves starts at component 0, and its new type may not say so.
    if (type.without_arrays().components() > 2)
      variable.filter_annotations([](Instruction annotation) {
        return !annotation.is(Op::Decorate) || annotation.literal(0) != static_cast<Word>(Decoration::Component);
      });
    const Type located = type.is(Op::TypeArray) && is_per_vertex(variable, stage) ? type.element() : type;
    if (entry && !is_uniform && located.is(Op::TypeArray) && is_wide_triple(located.without_arrays()) &&
        !sharing_locations(variable, *entry, located.scalar_count() / 3 * 2).empty())
      refuse(variable, "another variable shares a Location with this array of three-component vectors");
    if (is_wide_triple(located)) {
      place.halves[1].root = add_second_half(variable);
      place.has_parted = true;
      variable.set_type(module_.pointer_type(storage, types_.half_type(type, 0)));
    } else {
      const Slots slots = is_uniform ? Slots::uniform : is_attribute ? Slots::vertex_input : Slots::interface;
      variable.set_type(module_.pointer_type(storage, types_.packed(type, slots)));
    }
    for (const Place::Path& half : place.halves)
      if (is_zeroed) half.root.set_operand(1, module_.null_constant(half.root.type().pointee()));
    part_halves(place);
    track(variable, std::move(place));
  }

  Value add_second_half(Value variable) {
    const Type type =
        module_.pointer_type(variable.type().storage_class(), types_.half_type(variable.type().pointee(), 1));
    const Value second = module_.create(Op::Variable, type.id(), variable.words(), 1);
    copy_annotations_to_half(variable, second, 1);
    module_.globals.push_back(second.id());
    for (ir::EntryPoint& entry : module_.entry_points)
      if (std::ranges::count(entry.interface, variable.id())) entry.interface.push_back(second.id());
    return second;
  }

  void track(Value pointer, Place place) {
    places_.push_back(std::move(place));
    place_index_[pointer] = static_cast<std::uint32_t>(places_.size());
  }

  void part_halves(Place& place) {
    if (is_wide(place.type) && place.type.components() > 2 && !place.has_parted)
      place.append(module_.uint_constant(0), module_.uint_constant(1));
  }

  Place step(Place place, Value index) {
    if (is_wide_vector(place.type)) {
      place.component = index;
      return place;
    }
    const auto member = static_cast<Word>(index.bits().value_or(0));
    const Type child = place.type.element(member);
    if (place.type.is(Op::TypeStruct)) {
      const Word first = PackedTypes::member_index(place.type, member);
      place.append(module_.uint_constant(first), module_.uint_constant(first + is_wide_triple(child)));
    } else {
      place.append(index, index);
    }
    place.type = child;
    part_halves(place);
    return place;
  }

  Value pointer_to(const Place& place, Word half, Value word = {}) {
    const Value root = place.halves[half].root;
    Values indices = place.halves[half].indices;
    if (word) indices.push_back(word);
    if (indices.empty()) return root;
    const Value pointer =
        place.untyped_base ? untyped_chain(place.untyped_base, root, indices) : builder_.access_chain(root, indices);
    pointer.set_flags(place.flags);
    return pointer;
  }

  Value untyped_chain(Type base, Value root, std::span<const Value> indices) {
    ir::Words operands{base.id(), root.id()};
    for (const Value index : indices) operands.push_back(index.id());
    return builder_.emit(Op::UntypedAccessChainKHR, is_untyped_uniform(root) ? root.type() : user_.type(), operands);
  }

  Place untyped_place(Type type, Value pointer) {
    Place place{.type = type,
                .halves = {{{pointer}, {pointer}}},
                .untyped_base = types_.packed(type, Slots::uniform),
                .flags = static_cast<ir::Flags>((pointer.flags() | user_.flags()) & ir::flag::non_uniform)};
    part_halves(place);
    return place;
  }

  // Packing moves no byte, and an untyped pointer is only an address: each instruction is rewritten on its own.
  bool rewrite_untyped_chain(Instruction chain) {
    if (!is_untyped_uniform(chain) || !types_.needs_packing(Type(chain.operand(0)))) return false;
    builder_.stand_before(chain);
    Place place = untyped_place(Type(chain.operand(0)), chain.operand(1));
    for (std::uint32_t i = 2; i < chain.operand_count(); ++i) place = step(std::move(place), chain.operand(i));
    Value pointer = pointer_to(place, 0);
    if (place.component) {
      const Expr lane = split(builder_, place.component).low;
      const std::array half_and_word{(lane >> 1).value, ((lane & 1) << 1).value};
      pointer = untyped_chain(types_.packed_vector(4, Slots::uniform), pointer, half_and_word);
      pointer.set_flags(place.flags);
    }
    builder_.replace(chain, pointer);
    return true;
  }

  std::optional<Place> place_used_by(Instruction user) {
    if (!user.operand_count() || user.is_literal(0)) return {};
    if (const std::uint32_t index = place_index_.get(user.operand(0))) return places_[index - 1];
    if (user.is(Op::Load) && is_untyped_uniform(user.operand(0)) && types_.needs_packing(user.type()))
      return untyped_place(user.type(), user.operand(0));
    return {};
  }

  // An untyped instruction may take a typed pointer too, as its second operand, and wants only its address.
  bool pass_address(Instruction user) {
    const std::uint32_t index = place_index_.get(user.operand(1));
    if (!index) return false;
    const Place& place = places_[index - 1];
    if (place.component || user.operand(1).type().storage_class() != StorageClass::Uniform)
      refuse(user, "it takes an address inside a 64-bit vector, or in a stage interface");
    builder_.stand_before(user);
    user.set_operand(1, pointer_to(place, 0));
    return true;
  }

  bool rewrite(Instruction user) {
    user_ = user;
    const bool is_untyped = user.is(Op::CopyMemorySized) || (ir::takes_indices(user.op()) && !user.type().pointee());
    const bool has_passed_address = is_untyped && pass_address(user);
    if (user.is(Op::UntypedAccessChainKHR) || user.is(Op::UntypedInBoundsAccessChainKHR))
      return rewrite_untyped_chain(user) || has_passed_address;
    std::optional<Place> used = place_used_by(user);
    if (!used) return has_passed_address;
    Place& place = *used;
    builder_.stand_before(user);
    if (user.is(Op::Load) || user.is(Op::Store)) {
      std::uint32_t at = user.is(Op::Load) ? 1 : 2;
      access_ = MemoryAccess(user, at);
      access_.alignment = 0;  // it does not hold for the pieces
      if (user.is(Op::Load)) {
        builder_.replace(user, load(place));
      } else {
        store(place, user.operand(1));
        builder_.erase(user);
      }
    } else if (user.is(Op::ArrayLength)) {
      user.set_operand(0, pointer_to(place, 0));
      user.set_literal(1, PackedTypes::member_index(place.type, user.literal(1)));
    } else if (ir::is_access_chain(user) || user.is(Op::CopyObject)) {
      place.flags |= user.flags() & ir::flag::non_uniform;
      for (std::uint32_t i = 1; i < user.operand_count(); ++i) place = step(std::move(place), user.operand(i));
      if (types_.needs_packing(place.type)) {
        track(user, std::move(place));
        stale_pointers_.push_back(user);
      } else {
        builder_.replace(user, pointer_to(place, 0));
      }
    } else {
      refuse(user, "it takes a pointer to 64-bit vectors in a uniform block or stage interface");
    }
    return true;
  }

  [[nodiscard]] Word length_of(Type aggregate) const {
    if (aggregate.length() == 0)
      refuse(user_,
             "it copies an array of 64-bit vectors whose size is a specialization constant; freeze that with "
             "--specialize ID=VALUE");
    if (aggregate.scalar_count() > max_copied_scalars) refuse(user_, "it copies too many 64-bit vectors at once");
    return aggregate.length();
  }

  Value load_half(const Place& place, Word half) {
    const Value value = access_.load(builder_, pointer_to(place, half));
    if (!place.untyped_base) return value;
    Type type = place.untyped_base;
    for (const Value index : place.halves[half].indices)
      type = type.element(static_cast<Word>(index.bits().value_or(0)));
    value.set_type(type);
    return value;
  }

  Value load(const Place& place) {
    const Type type = place.type;
    if (!types_.needs_packing(type)) return load_half(place, 0);
    if (!type.is_vector()) {
      Values parts;
      for (Word i = 0; i < length_of(type); ++i) parts.push_back(load(step(place, module_.uint_constant(i))));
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

  void store(const Place& place, Value value) {
    const Type type = place.type;
    if (place.component) return store_component(place, split(builder_, value));
    if (!types_.needs_packing(type)) return access_.store(builder_, pointer_to(place, 0), value);
    if (!type.is_vector()) {
      for (Word i = 0; i < length_of(type); ++i)
        store(step(place, module_.uint_constant(i)), builder_.extract(value, i));
      return;
    }
    for (Word half = 0; 2 * half < type.components(); ++half) {
      Values words;
      for (Word lane = 2 * half; lane < std::min(2 * half + 2, type.components()); ++lane) {
        const Pair pair = split(builder_, builder_.extract(value, lane));
        words.append(std::array{pair.low.value, pair.high.value});
      }
      const Value pointer = pointer_to(place, half);
      access_.store(builder_, pointer, builder_.construct(pointer.type().pointee(), words));
    }
  }

  // Other invocations may be writing the other components.
  void store_component(const Place& place, Pair value) {
    const Expr lane = split(builder_, place.component).low;
    const Expr low_at = (lane & 1) << 1;
    const Expr high_at = low_at | 1;
    const auto store_in = [&](Word half) {
      access_.store(builder_, pointer_to(place, half, low_at.value), value.low.value);
      access_.store(builder_, pointer_to(place, half, high_at.value), value.high.value);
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

  WordBuilder& builder_;
  ir::Module& module_;
  PackedTypes types_;
  std::vector<Place> places_;
  ir::IdMap<std::uint32_t> place_index_;  // from 1
  std::vector<Value> stale_pointers_;
  Instruction user_;  // the load or store in hand
  MemoryAccess access_;
};

}  // namespace

void repack_vectors(WordBuilder& builder, Result& result) { Repacker(builder).run(result); }

}  // namespace hone::passes::int64
