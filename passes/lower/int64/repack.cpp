// Gives uniform blocks and stage interfaces their packed types, and converts at each load and store. Pointers into
// these storage classes cannot be passed or stored, so every access is in sight.

#include "ir/memory.hpp"
#include "ir/pass.hpp"
#include "passes/lower/int64/places.hpp"

namespace hone::passes::int64 {
namespace {

using ir::Decoration;
using ir::StorageClass;
using spv::ExecutionModel;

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

void note_vertex_attribute(Value variable, const ir::EntryPoint& entry, Wide wide, Result& result) {
  const Type element = variable.type().pointee().without_arrays();
  if (!wide(element)) return;
  constexpr std::array old_formats{"R64", "R64G64", "R64G64B64", "R64G64B64A64"};
  constexpr std::array new_formats{"R32G32_UINT", "R32G32B32A32_UINT"};
  // Two scalars in one Location are one attribute.
  const bool is_half = element.components() == 1 && (variable.decoration(Decoration::Component).value_or(0) != 0 ||
                                                     !sharing_locations(variable, entry, 1).empty());
  const Word count = is_half ? 2 : element.components();
  const std::string name = variable.name();
  std::string note = "the vertex attribute " + (name.empty() ? "" : "'" + name + "' ") + "at Location " +
                     std::to_string(variable.decoration(Decoration::Location).value_or(0)) + " must change from " +
                     old_formats.at(count - 1) +
                     (wide.is_float()       ? "_SFLOAT"
                      : element.is_signed() ? "_SINT"
                                            : "_UINT") +
                     " to " + new_formats[count > 1];
  if (count > 2) note += std::string(", with ") + new_formats[count > 3] + " 16 bytes further on at the next Location";
  add_note(result, note + (element == variable.type().pointee() ? "" : ", in each element"));
}

// Follows typed pointers from their variables. One that leads to 64-bit vectors is not rebuilt but only tracked, as
// a Place, until a load or a store needs it.
class Repacker {
 public:
  Repacker(WordBuilder& builder, PackedTypes& types) : builder_(builder), module_(builder.module), types_(types) {}

  void run(Result& result) {
    for (const ir::Id id : std::vector(module_.globals))
      if (const Value global(&module_, id); global.is(Op::Variable)) repack_variable(ir::Variable(global), result);
    ir::for_each_instruction(module_, ir::Preserves::control_flow,
                             [&](ir::Builder&, Instruction user) { return pass_address(user) || rewrite(user); });
    for (const Value pointer : stale_pointers_) pointer.erase();
  }

 private:
  void repack_variable(ir::Variable variable, Result& result) {
    const StorageClass storage = variable.type().storage_class();
    const Type type = variable.type().pointee();
    const bool is_uniform = storage == StorageClass::Uniform && ir::is_block(variable);
    if (!is_uniform && storage != StorageClass::Input && storage != StorageClass::Output) return;
    const ir::EntryPoint* entry = nullptr;
    for (const ir::EntryPoint& candidate : module_.entry_points)
      if (std::ranges::count(candidate.interface, variable.id())) entry = &candidate;
    const ExecutionModel stage = entry ? entry->model : ExecutionModel::GLCompute;
    const bool is_attribute = storage == StorageClass::Input && stage == ExecutionModel::Vertex;
    if (is_attribute) note_vertex_attribute(variable, *entry, types_.wide, result);
    if (!types_.needs_packing(type)) return;

    const bool is_zeroed = variable.initializer().is(Op::ConstantNull);
    if (!is_zeroed) retype::move_initializer_to_code(types_.wide.feature, variable);
    Place place{&types_, type, {{{variable}, {variable}}}};
    // A vector of two halves starts at component 0, and its new type may not say so.
    if (type.without_arrays().components() > 2)
      variable.filter_annotations([](ir::Annotation annotation) { return !annotation.says(Decoration::Component); });
    const Type located = type.is(Op::TypeArray) && is_per_vertex(variable, stage) ? type.element() : type;
    if (entry && !is_uniform && located.is(Op::TypeArray) && types_.wide.is_triple(located.without_arrays()) &&
        !sharing_locations(variable, *entry, located.scalar_count() / 3 * 2).empty())
      types_.wide.refuse(variable, "another variable shares a Location with this array of three-component vectors");
    if (types_.wide.is_triple(located)) {
      place.halves[1].root = add_second_half(variable);
      place.has_parted = true;
      variable.set_type(module_.pointer_type(storage, types_.half_type(type, 0)));
    } else {
      const Slots slots = is_uniform ? Slots::uniform : is_attribute ? Slots::vertex_input : Slots::interface;
      variable.set_type(module_.pointer_type(storage, types_.packed(type, slots)));
    }
    for (const Place::Path& half : place.halves)
      if (is_zeroed) ir::Variable(half.root).set_initializer(module_.null_constant(half.root.type().pointee()));
    track(variable, place.settled());
  }

  Value add_second_half(Value variable) {
    const Type type =
        module_.pointer_type(variable.type().storage_class(), types_.half_type(variable.type().pointee(), 1));
    const Value second = module_.add_global(Op::Variable, type, variable.operands());
    copy_annotations_to_half(variable, second, 1);

    for (ir::EntryPoint& entry : module_.entry_points)
      if (std::ranges::count(entry.interface, variable.id())) entry.interface.push_back(second.id());
    return second;
  }

  void track(Value pointer, const Place& place) {
    places_.push_back(place);
    place_index_[pointer] = static_cast<std::uint32_t>(places_.size());
  }

  [[nodiscard]] std::optional<Place> place_of(Value pointer) const {
    const std::uint32_t index = place_index_.get(pointer);
    return index ? std::optional(places_[index - 1]) : std::nullopt;
  }

  // An untyped instruction may take a typed pointer too, and wants only its address.
  bool pass_address(Instruction user) {
    ir::Use use;
    if (const auto copy = user.as<ir::CopyMemorySized>()) use = copy.use_of_source();
    if (const auto chain = user.as<ir::AnyChain>(); chain && chain.is_untyped()) use = chain.use_of_base();
    const std::optional<Place> place = use.user ? place_of(use.value()) : std::nullopt;
    if (!place) return false;
    if (place->component || use.value().type().storage_class() != StorageClass::Uniform)
      types_.wide.refuse(user, "it takes an address inside a 64-bit vector, or in a stage interface");
    use.set(PlaceBuilder(builder_, types_, user).pointer_to(*place));
    rewrite(user);  // which refuses a copy that has such a target as well
    return true;
  }

  // Each of these instructions has its pointer first.
  bool rewrite(Instruction user) {
    if (user.first_literal() == 0) return false;
    std::optional<Place> place = place_of(ir::Use{user, 0}.value());
    if (!place) return false;
    PlaceBuilder places(builder_, types_, user);
    if (user.is(Op::Load)) {
      builder_.replace(user, places.load(*place));
    } else if (const auto store = user.as<ir::Store>()) {
      places.store(*place, store.value());
      builder_.erase(store);
    } else if (const auto length = user.as<ir::ArrayLength>()) {
      length.set_operands({places.pointer_to(*place), Literal(types_.member_index(place->type, length.member()))});
    } else if (ir::is_access_chain(user) || user.is(Op::CopyObject)) {
      follow(user, *place, places);
    } else {
      types_.wide.refuse(user, "it takes a pointer to 64-bit vectors in a uniform block or stage interface");
    }
    return true;
  }

  void follow(Value pointer, Place place, PlaceBuilder& places) {
    place.flags |= pointer.flags() & ir::flag::non_uniform;
    if (const auto chain = pointer.as<ir::AccessChain>())
      for (const Value index : chain.indices()) place = place.step(index);
    if (!types_.needs_packing(place.type)) return builder_.replace(pointer, places.pointer_to(place));
    track(pointer, place);
    stale_pointers_.push_back(pointer);
  }

  WordBuilder& builder_;
  ir::Module& module_;
  PackedTypes& types_;
  std::vector<Place> places_;
  ir::IdMap<std::uint32_t> place_index_;  // from 1
  std::vector<Value> stale_pointers_;
};

}  // namespace

void repack_vectors(WordBuilder& builder, Wide wide, Result& result) {
  PackedTypes types(builder.module, wide);
  Repacker(builder, types).run(result);
  repack_untyped_accesses(builder, types);
}

}  // namespace hone::passes::int64
