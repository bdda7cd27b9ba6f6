#include "api/reflection.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>

#include "base/json.hpp"
#include "spirv/floats.hpp"
#include "spirv/module_index.hpp"
#include "spirv/stage.hpp"

namespace hone::api {
namespace {

using base::Json;
using spirv::ModuleIndex;
using spirv::Op;
using spirv::RawInstruction;
using spv::Decoration;
using spv::StorageClass;
using Id = std::uint32_t;

// SPIR-V's own limit on nested structs, and a bound on types that unfold exponentially.
constexpr int max_nesting = 255;
constexpr std::size_t max_json_bytes = 16 << 20;

struct Variable {
  Id id = 0;
  Id type = 0;
  StorageClass storage{};
};

struct Array {
  Id element = 0;                                     // the type itself, where it is no array
  std::vector<std::optional<std::uint64_t>> lengths;  // outermost first; 0 at run time, absent where computed
};

template <typename T>
Json or_null(const std::optional<T>& number) {
  return number ? Json(*number) : Json();
}

class Reflector {
 public:
  explicit Reflector(std::span<const std::uint32_t> spirv) : module_(spirv) {
    for (const RawInstruction& in : module_.instructions()) {
      if (in.op() == Op::Function) break;
      if (in.op() == Op::EntryPoint) add_entry_point(in);
      note_workgroup_size(in);
      if (in.op() != Op::Variable && in.op() != Op::UntypedVariableKHR) continue;
      const Id type = in.op() == Op::Variable ? module_.definition(in[0])[2] : in[3];
      variables_.push_back({in[1], type, static_cast<StorageClass>(in[2])});
    }
  }

  Json run() {
    Json json;
    for (const char* list :
         {"entry_points", "bindings", "push_constants", "inputs", "outputs", "specialization_constants"})
      json[list] = Json::array();
    for (const RawInstruction& entry_point : entry_points_)
      json["entry_points"].push_back(describe_entry_point(entry_point));
    for (const Variable& variable : variables_) {
      if (module_.decoration(variable.id, Decoration::Binding)) json["bindings"].push_back(describe_binding(variable));
      if (variable.storage == StorageClass::PushConstant) json["push_constants"].push_back(describe_variable(variable));
      const bool is_input = variable.storage == StorageClass::Input;
      if ((is_input || variable.storage == StorageClass::Output) && !is_built_in(variable))
        json[is_input ? "inputs" : "outputs"].push_back(describe_stage_variable(variable));
    }
    for (const RawInstruction& in : module_.instructions()) {
      const bool is_settable =
          in.op() == Op::SpecConstantTrue || in.op() == Op::SpecConstantFalse || in.op() == Op::SpecConstant;
      if (is_settable && module_.decoration(in[1], Decoration::SpecId))
        json["specialization_constants"].push_back(describe_specialization_constant(in));
    }
    return json;
  }

 private:
  void add_entry_point(const RawInstruction& entry_point) {
    for (std::size_t i = 3 + entry_point.string_at(2).size() / 4; i < entry_point.operands().size(); ++i) {
      users_[entry_point[i]].insert(entry_points_.size());
    }
    entry_points_.push_back(entry_point);
  }

  void note_workgroup_size(const RawInstruction& in) {
    const auto mode = static_cast<spv::ExecutionMode>(in[1]);
    if ((in.op() == Op::ExecutionMode || in.op() == Op::ExecutionModeId) &&
        (mode == spv::ExecutionMode::LocalSize || mode == spv::ExecutionMode::LocalSizeId)) {
      workgroup_sizes_[in[0]] = in;
    }
    if ((in.op() == Op::ConstantComposite || in.op() == Op::SpecConstantComposite) &&
        module_.decoration(in[1], Decoration::BuiltIn)) {
      built_in_workgroup_size_ = in;
    }
  }

  // Counts lines of the text while the tree is built, since a few bytes of types can unfold without end.
  void count_lines(std::size_t lines, int depth, std::size_t other_bytes) {
    constexpr std::size_t typical_line = 24;
    bytes_ += lines * (typical_line + 2 * base::json_indent * depth) + other_bytes;
    if (bytes_ > max_json_bytes) {
      throw std::length_error("the JSON would be larger than " + std::to_string(max_json_bytes >> 20) + " MiB");
    }
  }

  Json named(std::string_view name, int depth = 0) {
    constexpr std::size_t typical_fields = 4;
    count_lines(typical_fields, depth, name.size());
    return {{"name", name}};
  }

  void add_decoration(Json& item, const char* key, Id id, Decoration kind,
                      std::uint32_t member = ModuleIndex::whole) const {
    if (const auto value = module_.decoration(id, kind, member)) item[key] = *value;
  }

  Json describe_entry_point(const RawInstruction& entry_point) {
    const std::string_view stage = spirv::model_name(entry_point[0]);
    Json item = named(entry_point.string_at(2));
    item["stage"] = stage;
    // The built-in constant overrides the execution modes.
    if (built_in_workgroup_size_ && (stage == "compute" || stage == "task" || stage == "mesh")) {
      add_workgroup_size(item, *built_in_workgroup_size_);
    } else if (const auto mode = workgroup_sizes_.find(entry_point[1]); mode != workgroup_sizes_.end()) {
      add_workgroup_size(item, mode->second);
    }
    return item;
  }

  // In all three forms the sizes are operands 2 to 4.
  void add_workgroup_size(Json& item, const RawInstruction& size) const {
    const bool is_literal = size.op() == Op::ExecutionMode;
    for (const int i : {2, 3, 4}) {
      item["workgroup_size"].push_back(is_literal ? Json(size[i]) : or_null(module_.constant(size[i])));
      item["workgroup_size_ids"].push_back(is_literal ? Json()
                                                      : or_null(module_.decoration(size[i], Decoration::SpecId)));
    }
  }

  Json describe_variable(const Variable& variable) {
    // An anonymous GLSL block has only its type's name.
    const std::string_view name = module_.name(variable.id);
    Json item = named(name.empty() ? module_.name(unwrap(variable.type).element) : name);
    add_type(item, variable.type, 0);
    return item;
  }

  Json describe_binding(const Variable& variable) {
    Json item = describe_variable(variable);
    item["set"] = module_.decoration(variable.id, Decoration::DescriptorSet).value_or(0);
    add_decoration(item, "binding", variable.id, Decoration::Binding);
    const Array array = unwrap(variable.type);
    item["descriptor_type"] = descriptor_type(array.element, variable.storage);
    std::optional<std::uint64_t> count = 1;
    for (const auto& length : array.lengths) count = count && length ? std::optional(*count * *length) : std::nullopt;
    item["count"] = or_null(count);
    add_decoration(item, "input_attachment_index", variable.id, Decoration::InputAttachmentIndex);
    return item;
  }

  [[nodiscard]] bool is_built_in(const Variable& variable) const {
    return module_.decoration(variable.id, Decoration::BuiltIn) ||
           module_.decoration(unwrap(variable.type).element, Decoration::BuiltIn, 0);
  }

  Json describe_stage_variable(const Variable& variable) {
    Json item = describe_variable(variable);
    add_decoration(item, "location", variable.id, Decoration::Location);
    add_decoration(item, "component", variable.id, Decoration::Component);
    add_decoration(item, "index", variable.id, Decoration::Index);
    count_lines(users_[variable.id].size(), 0, 0);
    item["entry_points"] = users_[variable.id];
    return item;
  }

  Json describe_specialization_constant(const RawInstruction& constant) {
    Json item = named(module_.name(constant[1]));
    add_decoration(item, "id", constant[1], Decoration::SpecId);
    item["type"] = type_name(constant[0]);
    item["default"] = scalar_value(module_.definition(constant[0]), module_.constant(constant[1]).value_or(0));
    return item;
  }

  static Json scalar_value(const RawInstruction& type, std::uint64_t bits) {
    const std::uint32_t width = type[1];
    if (type.op() == Op::TypeBool) return bits != 0;
    if (type.op() == Op::TypeInt && type[2] == 0) return bits;
    if (type.op() == Op::TypeInt)
      return width == 64 ? static_cast<std::int64_t>(bits) : static_cast<std::int32_t>(bits);
    const bool is_ieee = type.operands().size() <= 2;
    return is_ieee ? Json(spirv::decode_float(bits, width)) : Json();
  }

  // Returns the type's size, given the size of a matrix at its heart.
  std::uint64_t add_type(Json& item, Id type, int depth, std::uint64_t matrix_size = 0) {
    if (depth > max_nesting) throw std::length_error("structs nest deeper than " + std::to_string(max_nesting));
    const Array array = unwrap(type);
    item["type"] = type_name(array.element);
    count_lines(array.lengths.size(), depth, 0);
    for (const auto& length : array.lengths) item["array"].push_back(or_null(length));
    if (!array.lengths.empty()) add_decoration(item, "array_stride", type, Decoration::ArrayStride);
    const RawInstruction element = module_.definition(array.element);
    const std::uint64_t size = element.op() == Op::TypeStruct   ? add_members(item, element, depth)
                               : element.op() == Op::TypeMatrix ? matrix_size
                                                                : plain_size(element);
    if (array.lengths.empty()) return size;
    return array.lengths[0].value_or(0) * module_.decoration(type, Decoration::ArrayStride).value_or(0);
  }

  std::uint64_t add_members(Json& item, const RawInstruction& structure, int depth) {
    const Id id = structure[0];
    std::uint64_t size = 0;
    count_lines(1, depth, module_.name(id).size());
    item["type_name"] = module_.name(id);
    Json& members = item["members"] = Json::array();
    for (std::uint32_t index = 0; index + 1 < structure.operands().size(); ++index) {
      Json& member = members.emplace_back(named(module_.name(id, index), depth));
      add_decoration(member, "offset", id, Decoration::Offset, index);
      add_decoration(member, "location", id, Decoration::Location, index);
      std::uint64_t matrix_size = 0;
      if (const auto stride = module_.decoration(id, Decoration::MatrixStride, index)) {
        const bool row_major = module_.decoration(id, Decoration::RowMajor, index).has_value();
        const RawInstruction matrix = module_.definition(unwrap(structure[index + 1]).element);
        matrix_size = std::uint64_t{*stride} * (row_major ? module_.definition(matrix[1])[2] : matrix[2]);
        member["matrix_stride"] = *stride;
        member["row_major"] = row_major;
      }
      const std::uint64_t member_size = add_type(member, structure[index + 1], depth + 1, matrix_size);
      size = std::max(size, module_.decoration(id, Decoration::Offset, index).value_or(0) + member_size);
    }
    if (module_.decoration(id, Decoration::Offset, 0)) item["size"] = size;
    return size;
  }

  [[nodiscard]] std::uint64_t plain_size(const RawInstruction& type) const {
    if (type.op() == Op::TypeInt || type.op() == Op::TypeFloat) return type[1] / 8;
    if (type.op() == Op::TypeVector) return module_.definition(type[1])[1] / 8 * std::uint64_t{type[2]};
    return sizeof(std::uint64_t);  // a buffer address
  }

  [[nodiscard]] Array unwrap(Id type) const {
    Array array{type};
    for (RawInstruction in = module_.definition(type); array.lengths.size() < max_nesting;
         in = module_.definition(in[1])) {
      if (in.op() != Op::TypeArray && in.op() != Op::TypeRuntimeArray) break;
      array.lengths.push_back(in.op() == Op::TypeArray ? module_.constant(in[2]) : 0);
      array.element = in[1];
    }
    return array;
  }

  [[nodiscard]] std::string scalar_name(Id id) const {
    const RawInstruction type = module_.definition(id);
    if (type.op() == Op::TypeBool) return "bool";
    return (type.op() == Op::TypeFloat ? "float" : type[2] != 0 ? "int" : "uint") + std::to_string(type[1]);
  }

  [[nodiscard]] std::string type_name(Id id) const {
    const RawInstruction type = module_.definition(id);
    switch (type.op()) {
      case Op::TypeBool:
      case Op::TypeInt:
      case Op::TypeFloat: return scalar_name(id);
      case Op::TypeVector: return scalar_name(type[1]) + "x" + std::to_string(type[2]);
      case Op::TypeMatrix: {
        const RawInstruction column = module_.definition(type[1]);
        return scalar_name(column[1]) + "x" + std::to_string(type[2]) + "x" + std::to_string(column[2]);
      }
      case Op::TypeStruct: return "struct";
      case Op::TypePointer: return "pointer";
      default: return "opaque";
    }
  }

  // VkDescriptorType's names.
  [[nodiscard]] std::string_view descriptor_type(Id id, StorageClass storage) const {
    if (storage == StorageClass::StorageBuffer || module_.decoration(id, Decoration::BufferBlock))
      return "storage_buffer";
    if (storage == StorageClass::Uniform) return "uniform_buffer";
    const RawInstruction type = module_.definition(id);
    if (type.op() == Op::TypeSampler) return "sampler";
    if (type.op() == Op::TypeAccelerationStructureKHR) return "acceleration_structure";
    const bool is_combined = type.op() == Op::TypeSampledImage;
    const RawInstruction image = is_combined ? module_.definition(type[1]) : type;
    if (image.op() != Op::TypeImage) return "other";
    const auto dimension = static_cast<spv::Dim>(image[2]);
    const bool is_storage = image[6] == 2;
    if (dimension == spv::Dim::Buffer) return is_storage ? "storage_texel_buffer" : "uniform_texel_buffer";
    if (dimension == spv::Dim::SubpassData) return "input_attachment";
    return is_combined ? "combined_image_sampler" : is_storage ? "storage_image" : "sampled_image";
  }

  ModuleIndex module_;
  std::vector<RawInstruction> entry_points_;
  std::vector<Variable> variables_;
  std::map<Id, RawInstruction> workgroup_sizes_;  // by function
  std::optional<RawInstruction> built_in_workgroup_size_;
  std::map<Id, std::set<std::size_t>> users_;  // of each variable, as positions in entry_points_
  std::size_t bytes_ = 0;
};

}  // namespace

std::string reflect(std::span<const std::uint32_t> spirv) {
  try {
    return base::to_text(Reflector(spirv).run());
  } catch (const std::length_error& error) {
    throw std::invalid_argument(std::string("the interface is too large to describe: ") + error.what());
  }
}

}  // namespace hone::api
