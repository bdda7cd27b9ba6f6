#include "api/reflection/types.hpp"

#include <algorithm>
#include <stdexcept>

#include "api/reflection/image_formats.hpp"

namespace hone::api {
namespace {

using spirv::Op;
using spirv::RawInstruction;
using spv::Decoration;
using Kind = Reflection::Kind;

// SPIR-V's own limit on nested structs.
constexpr int max_nesting = 255;
// As indented JSON, which is the largest form.
constexpr std::size_t max_bytes = 16 << 20;

bool is_array(const RawInstruction& type) { return type.op() == Op::TypeArray || type.op() == Op::TypeRuntimeArray; }

std::uint64_t size_of(const Reflection::Member& member) {
  const Reflection::Type& type = member.type;
  if (!type.array.empty()) return type.array[0].length.value.value_or(0) * type.array[0].stride.value_or(0);
  if (type.kind == Kind::structure) return type.size.value_or(0);
  if (type.columns > 1)
    return std::uint64_t{member.matrix_stride.value_or(0)} * (member.is_row_major ? type.components : type.columns);
  return type.width != 0 ? type.width / 8 * std::uint64_t{type.components} : sizeof(std::uint64_t);  // or an address
}

}  // namespace

void TypeDescriber::count_lines(std::size_t lines, int depth, std::size_t other_bytes) {
  constexpr std::size_t typical_line = 24;
  constexpr std::size_t indent_of_a_member = 4;
  bytes_ += lines * (typical_line + indent_of_a_member * depth) + other_bytes;
  if (bytes_ > max_bytes)
    throw std::length_error("the JSON would be larger than " + std::to_string(max_bytes >> 20) + " MiB");
}

std::string TypeDescriber::name(std::string_view text, int depth) {
  constexpr std::size_t typical_fields = 4;
  count_lines(typical_fields, depth, text.size());
  return std::string(text);
}

TypeDescriber::Id TypeDescriber::without_arrays(Id type) const {
  for (int depth = 0; depth < max_nesting && is_array(module_.definition(type)); ++depth)
    type = module_.definition(type)[1];
  return type;
}

Reflection::Type TypeDescriber::describe(Id id, int depth) {
  if (depth > max_nesting) throw std::length_error("structs nest deeper than " + std::to_string(max_nesting));
  Reflection::Type type;
  RawInstruction in = module_.definition(id);
  for (; is_array(in) && type.array.size() < max_nesting; in = module_.definition(in[1])) {
    type.array.push_back({in.op() == Op::TypeArray ? defaults_.extent(in[2]) : Reflection::Extent{.value = 0},
                          module_.decoration(in[0], Decoration::ArrayStride)});
  }
  count_lines(type.array.size(), depth);
  if (in.op() == Op::TypeMatrix) {
    type.columns = in[2];
    in = module_.definition(in[1]);
  }
  if (in.op() == Op::TypeVector) {
    type.is_vector = true;
    type.components = in[2];
    in = module_.definition(in[1]);
  }
  if (in.op() == Op::TypeSampledImage) in = module_.definition(in[1]);
  switch (in.op()) {
    case Op::TypeStruct: add_members(type, in, depth); break;
    case Op::TypePointer: type.kind = Kind::pointer; break;
    case Op::TypeImage: type.image = describe_image(in); break;
    default: add_scalar(type, in[0]);
  }
  return type;
}

void TypeDescriber::add_scalar(Reflection::Type& type, Id scalar) const {
  const RawInstruction in = module_.definition(scalar);
  if (in.op() == Op::TypeBool) type.kind = Kind::boolean;
  if (in.op() != Op::TypeInt && in.op() != Op::TypeFloat) return;
  type.kind = in.op() == Op::TypeFloat ? Kind::floating_point
              : in[2] != 0             ? Kind::signed_integer
                                       : Kind::unsigned_integer;
  type.width = in[1];
}

void TypeDescriber::add_members(Reflection::Type& type, const RawInstruction& structure, int depth) {
  const Id id = structure[0];
  type.kind = Kind::structure;
  count_lines(1, depth, module_.name(id).size());
  type.name = module_.name(id);
  std::uint64_t size = 0;
  for (std::uint32_t index = 0; index + 1 < structure.operands().size(); ++index) {
    Reflection::Member member{.name = name(module_.name(id, index), depth),
                              .type = describe(structure[index + 1], depth + 1),
                              .offset = module_.decoration(id, Decoration::Offset, index),
                              .location = module_.decoration(id, Decoration::Location, index),
                              .matrix_stride = module_.decoration(id, Decoration::MatrixStride, index),
                              .is_row_major = module_.decoration(id, Decoration::RowMajor, index).has_value()};
    size = std::max(size, member.offset.value_or(0) + size_of(member));
    type.members.push_back(std::move(member));
  }
  if (module_.decoration(id, Decoration::Offset, 0)) type.size = size;
}

Reflection::Image TypeDescriber::describe_image(const RawInstruction& image) const {
  Reflection::Type sampled;
  add_scalar(sampled, image[1]);
  return {.dimension = static_cast<Reflection::ImageDimension>(image[2]),
          .is_arrayed = image[4] != 0,
          .is_shadow = image[3] == 1,
          .is_multisampled = image[5] != 0,
          .sampled_kind = sampled.kind,
          .sampled_width = sampled.width,
          .format = image[7] < std::size(image_formats) ? image_formats[image[7]].vulkan_format : 0};
}

}  // namespace hone::api
