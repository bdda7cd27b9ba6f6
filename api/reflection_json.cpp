#include "api/reflection_json.hpp"

#include <algorithm>
#include <stdexcept>

#include "api/reflection/image_formats.hpp"
#include "base/json.hpp"
#include "hone/reflection.hpp"
#include "spirv/floats.hpp"
#include "spirv/stage.hpp"

namespace hone::api {
namespace {

using base::Json;
using Extent = Reflection::Extent;
using Kind = Reflection::Kind;

template <typename T>
Json or_null(const std::optional<T>& number) {
  return number ? Json(*number) : Json();
}

template <typename T>
void add_if_present(Json& item, const char* key, const std::optional<T>& number) {
  if (number) item[key] = *number;
}

// Under `key` a computed extent is null. If there is one, `default_KEY` has them all at their defaults.
void add_extents(Json& item, const std::string& key, std::span<const Extent> extents) {
  for (const Extent& extent : extents) item[key].push_back(extent.is_computed ? Json() : or_null(extent.value));
  if (std::ranges::none_of(extents, &Extent::is_computed)) return;
  for (const Extent& extent : extents) item["default_" + key].push_back(or_null(extent.value));
}

std::string scalar_name(Kind kind, std::uint32_t width) {
  switch (kind) {
    case Kind::boolean: return "bool";
    case Kind::signed_integer: return "int" + std::to_string(width);
    case Kind::unsigned_integer: return "uint" + std::to_string(width);
    case Kind::floating_point: return "float" + std::to_string(width);
    case Kind::structure: return "struct";
    case Kind::pointer: return "pointer";
    default: return "opaque";
  }
}

std::string type_name(const Reflection::Type& type) {
  std::string name = scalar_name(type.kind, type.width);
  if (type.columns != 1) name += "x" + std::to_string(type.columns);
  if (type.is_vector) name += "x" + std::to_string(type.components);
  return name;
}

const char* dimension_name(Reflection::ImageDimension dimension) {
  using enum Reflection::ImageDimension;
  switch (dimension) {
    case one_d: return "1d";
    case two_d: return "2d";
    case three_d: return "3d";
    case cube: return "cube";
    case rectangle: return "rectangle";
    case buffer: return "buffer";
    case subpass_data: return "subpass_data";
    case tile_image_data: return "tile_image_data";
    default: return "other";
  }
}

const char* descriptor_name(Reflection::DescriptorType type) {
  using enum Reflection::DescriptorType;
  switch (type) {
    case sampler: return "sampler";
    case combined_image_sampler: return "combined_image_sampler";
    case sampled_image: return "sampled_image";
    case storage_image: return "storage_image";
    case uniform_texel_buffer: return "uniform_texel_buffer";
    case storage_texel_buffer: return "storage_texel_buffer";
    case uniform_buffer: return "uniform_buffer";
    case storage_buffer: return "storage_buffer";
    case input_attachment: return "input_attachment";
    case acceleration_structure: return "acceleration_structure";
    default: return "other";
  }
}

Json describe(const Reflection::Image& image) {
  Json item{{"dimension", dimension_name(image.dimension)},
            {"arrayed", image.is_arrayed},
            {"shadow", image.is_shadow},
            {"multisampled", image.is_multisampled},
            {"sampled_type", scalar_name(image.sampled_kind, image.sampled_width)}};
  if (image.format != 0)
    item["format"] = std::ranges::find(image_formats, image.format, &ImageFormat::vulkan_format)->glsl_name;
  return item;
}

void add_type(Json& item, const Reflection::Type& type) {
  item["type"] = type_name(type);
  std::vector<Extent> lengths(type.array.size());
  std::ranges::transform(type.array, lengths.begin(), &Reflection::ArrayDimension::length);
  add_extents(item, "array", lengths);
  if (!lengths.empty()) add_if_present(item, "array_stride", type.array[0].stride);
  if (type.image) item["image"] = describe(*type.image);
  if (type.kind != Kind::structure) return;
  item["type_name"] = type.name;
  Json& members = item["members"] = Json::array();
  for (const Reflection::Member& member : type.members) {
    Json& entry = members.emplace_back(Json{{"name", member.name}});
    add_if_present(entry, "offset", member.offset);
    add_if_present(entry, "location", member.location);
    add_if_present(entry, "matrix_stride", member.matrix_stride);
    if (member.matrix_stride) entry["row_major"] = member.is_row_major;
    add_type(entry, member.type);
  }
  add_if_present(item, "size", type.size);
}

Json name_and_type(const Reflection::Variable& variable) {
  Json item{{"name", variable.name}};
  add_type(item, variable.type);
  return item;
}

Json describe(const Reflection::Variable& variable) {
  Json item = name_and_type(variable);
  item["entry_points"] = variable.entry_points;
  return item;
}

Json describe(const Reflection::Binding& binding) {
  Json item = name_and_type(binding);
  item["set"] = binding.set;
  item["binding"] = binding.binding;
  item["descriptor_type"] = descriptor_name(binding.descriptor_type);
  const bool is_computed = item.contains("default_array");
  item["count"] = is_computed ? Json() : or_null(binding.count);
  if (is_computed) item["default_count"] = or_null(binding.count);
  add_if_present(item, "input_attachment_index", binding.input_attachment_index);
  item["readable"] = binding.is_readable;
  item["writable"] = binding.is_writable;
  item["entry_points"] = binding.entry_points;
  return item;
}

Json describe(const Reflection::StageVariable& variable) {
  Json item = name_and_type(variable);
  add_if_present(item, "location", variable.location);
  add_if_present(item, "component", variable.component);
  add_if_present(item, "index", variable.index);
  item["entry_points"] = variable.entry_points;
  return item;
}

Json describe(const Reflection::EntryPoint& entry_point) {
  Json item{{"name", entry_point.name}, {"stage", spirv::model_name(entry_point.execution_model)}};
  if (!entry_point.workgroup_size) return item;
  add_extents(item, "workgroup_size", *entry_point.workgroup_size);
  for (const Extent& axis : *entry_point.workgroup_size)
    item["workgroup_size_ids"].push_back(or_null(axis.specialization_id));
  return item;
}

Json default_value(const Reflection::SpecializationConstant& constant) {
  const std::uint64_t bits = constant.default_bits;
  const std::uint32_t unused = (64 - constant.type.width) % 64;
  switch (constant.type.kind) {
    case Kind::boolean: return bits != 0;
    case Kind::unsigned_integer: return bits;
    case Kind::signed_integer: return static_cast<std::int64_t>(bits << unused) >> unused;
    default: return constant.is_ieee_float ? Json(spirv::decode_float(bits, constant.type.width)) : Json();
  }
}

Json describe(const Reflection::SpecializationConstant& constant) {
  return {{"name", constant.name},
          {"id", constant.id},
          {"type", type_name(constant.type)},
          {"default", default_value(constant)}};
}

template <typename Item>
Json describe_each(const std::vector<Item>& items) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(describe(item));
  return list;
}

}  // namespace

std::string reflection_json(std::span<const std::uint32_t> spirv) {
  const Reflection found = reflect(spirv);
  if (!found.ok()) throw std::invalid_argument(found.error);
  Json json;
  json["entry_points"] = describe_each(found.entry_points);
  json["bindings"] = describe_each(found.bindings);
  json["push_constants"] = describe_each(found.push_constants);
  json["inputs"] = describe_each(found.inputs);
  json["outputs"] = describe_each(found.outputs);
  json["specialization_constants"] = describe_each(found.specialization_constants);
  return base::to_text(json);
}

}  // namespace hone::api
