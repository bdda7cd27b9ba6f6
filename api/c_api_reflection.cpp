// The C API's reflection: C structs that point into a hone::Reflection.
#include <memory_resource>

#include "api/c_api.hpp"
#include "hone/reflection.h"
#include "hone/reflection.hpp"

namespace {

using hone::Reflection;

static_assert(HONE_KIND_OPAQUE == static_cast<int>(Reflection::Kind::opaque));

class Mirror : public hone_reflection {
 public:
  explicit Mirror(hone::SpirvView spirv) : hone_reflection(), original_(hone::reflect(spirv)) {
    error = original_.ok() ? nullptr : original_.error.c_str();
    entry_points = mirror_each<hone_entry_point>(original_.entry_points, entry_point_count);
    bindings = mirror_each<hone_binding>(original_.bindings, binding_count);
    push_constants = mirror_each<hone_variable>(original_.push_constants, push_constant_count);
    inputs = mirror_each<hone_stage_variable>(original_.inputs, input_count);
    outputs = mirror_each<hone_stage_variable>(original_.outputs, output_count);
    specialization_constants =
        mirror_each<hone_specialization_constant>(original_.specialization_constants, specialization_constant_count);
  }

 private:
  template <class Struct>
  const Struct* keep(const Struct& value) {
    return allocator_.new_object<Struct>(value);
  }

  template <class Struct, class Item>
  const Struct* const* mirror_each(const std::vector<Item>& items, size_t& count) {
    count = items.size();
    const Struct** list = allocator_.allocate_object<const Struct*>(count);
    for (size_t i = 0; i < count; ++i) list[i] = mirror(items[i]);
    return list;
  }

  const hone_extent* mirror(const Reflection::Extent& extent) {
    return keep(hone_extent{extent.value.value_or(HONE_ABSENT_64), extent.specialization_id.value_or(HONE_ABSENT),
                            extent.is_computed});
  }

  const hone_array_dimension* mirror(const Reflection::ArrayDimension& dimension) {
    return keep(hone_array_dimension{mirror(dimension.length), dimension.stride.value_or(HONE_ABSENT)});
  }

  const hone_image* mirror(const Reflection::Image& image) {
    return keep(hone_image{static_cast<uint32_t>(image.dimension), image.is_arrayed, image.is_shadow,
                           image.is_multisampled, static_cast<hone_kind>(image.sampled_kind), image.sampled_width,
                           image.format});
  }

  const hone_member* mirror(const Reflection::Member& member) {
    return keep(hone_member{member.name.c_str(), mirror(member.type), member.offset.value_or(HONE_ABSENT),
                            member.location.value_or(HONE_ABSENT), member.matrix_stride.value_or(HONE_ABSENT),
                            member.is_row_major});
  }

  const hone_type* mirror(const Reflection::Type& type) {
    hone_type made{.kind = static_cast<hone_kind>(type.kind),
                   .width = type.width,
                   .components = type.components,
                   .columns = type.columns,
                   .is_vector = type.is_vector,
                   .name = type.name.c_str(),
                   .size = type.size.value_or(HONE_ABSENT_64),
                   .image = type.image ? mirror(*type.image) : nullptr};
    made.array = mirror_each<hone_array_dimension>(type.array, made.dimension_count);
    made.members = mirror_each<hone_member>(type.members, made.member_count);
    return keep(made);
  }

  const hone_variable* mirror(const Reflection::Variable& variable) {
    return keep(hone_variable{variable.name.c_str(), mirror(variable.type), variable.entry_points.size(),
                              variable.entry_points.data()});
  }

  const hone_binding* mirror(const Reflection::Binding& binding) {
    return keep(hone_binding{mirror(static_cast<const Reflection::Variable&>(binding)), binding.set, binding.binding,
                             static_cast<uint32_t>(binding.descriptor_type), binding.count.value_or(HONE_ABSENT_64),
                             binding.input_attachment_index.value_or(HONE_ABSENT), binding.is_readable,
                             binding.is_writable});
  }

  const hone_stage_variable* mirror(const Reflection::StageVariable& variable) {
    return keep(hone_stage_variable{mirror(static_cast<const Reflection::Variable&>(variable)),
                                    variable.location.value_or(HONE_ABSENT), variable.component.value_or(HONE_ABSENT),
                                    variable.index.value_or(HONE_ABSENT)});
  }

  const hone_entry_point* mirror(const Reflection::EntryPoint& entry_point) {
    hone_entry_point made{entry_point.name.c_str(), entry_point.execution_model};
    for (size_t axis = 0; entry_point.workgroup_size && axis < std::size(made.workgroup_size); ++axis)
      made.workgroup_size[axis] = mirror((*entry_point.workgroup_size)[axis]);
    return keep(made);
  }

  const hone_specialization_constant* mirror(const Reflection::SpecializationConstant& constant) {
    return keep(hone_specialization_constant{constant.name.c_str(), constant.id, mirror(constant.type),
                                             constant.default_bits, constant.is_ieee_float});
  }

  Reflection original_;
  std::pmr::monotonic_buffer_resource memory_{std::pmr::new_delete_resource()};
  std::pmr::polymorphic_allocator<> allocator_{&memory_};
};

}  // namespace

const hone_reflection* hone_reflect(const uint32_t* spirv, size_t word_count) {
  return hone::api::make_or_null([&] { return new Mirror(hone::api::view_of(spirv, word_count)); });
}

void hone_reflection_destroy(const hone_reflection* reflection) { delete static_cast<const Mirror*>(reflection); }
