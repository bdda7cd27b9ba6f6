#include "tools/common/reflection.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <set>
#include <stdexcept>

#include "tools/common/json.hpp"
#include "tools/common/module_index.hpp"

namespace hone::tools {
namespace {

using spv::Decoration;
using spv::Op;
using spv::StorageClass;
using Id = std::uint32_t;

// Newer than the oldest SPIRV-Headers that Hone builds with.
constexpr auto op_untyped_variable = static_cast<Op>(4418);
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

std::string_view stage_name(std::uint32_t model) {
  using enum spv::ExecutionModel;
  switch (static_cast<spv::ExecutionModel>(model)) {
    case Vertex: return "vertex";
    case TessellationControl: return "tessellation_control";
    case TessellationEvaluation: return "tessellation_evaluation";
    case Geometry: return "geometry";
    case Fragment: return "fragment";
    case GLCompute: return "compute";
    case TaskNV:
    case TaskEXT: return "task";
    case MeshNV:
    case MeshEXT: return "mesh";
    case RayGenerationKHR: return "ray_generation";
    case IntersectionKHR: return "intersection";
    case AnyHitKHR: return "any_hit";
    case ClosestHitKHR: return "closest_hit";
    case MissKHR: return "miss";
    case CallableKHR: return "callable";
    default: return "other";
  }
}

double half_to_double(std::uint32_t bits) {
  const int exponent = bits >> 10 & 31;
  const double fraction = bits & 1023;
  const double magnitude = exponent == 31  ? INFINITY
                           : exponent == 0 ? std::ldexp(fraction, -24)
                                           : std::ldexp(fraction + 1024, exponent - 25);
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

class Reflector {
 public:
  explicit Reflector(std::span<const std::uint32_t> spirv) : module_(spirv) {
    for (const RawInstruction& in : module_.instructions()) {
      if (in.op == Op::OpFunction) break;
      if (in.op == Op::OpEntryPoint) add_entry_point(in);
      note_workgroup_size(in);
      if (in.op != Op::OpVariable && in.op != op_untyped_variable) continue;
      const Id type = in.op == Op::OpVariable ? module_.definition(in[0])[2] : in[3];
      variables_.push_back({in[1], type, static_cast<StorageClass>(in[2])});
    }
  }

  std::string run() {
    json_.begin_object().key("entry_points").begin_array();
    for (const RawInstruction& entry_point : entry_points_) write_entry_point(entry_point);
    json_.end().key("bindings").begin_array();
    for (const Variable& variable : variables_) {
      if (module_.decoration(variable.id, Decoration::Binding)) write_binding(variable);
    }
    json_.end().key("push_constants").begin_array();
    for (const Variable& variable : variables_) {
      if (variable.storage == StorageClass::PushConstant) begin_variable(variable).end();
    }
    json_.end();
    write_stage_variables("inputs", StorageClass::Input);
    write_stage_variables("outputs", StorageClass::Output);
    json_.key("specialization_constants").begin_array();
    for (const RawInstruction& in : module_.instructions()) {
      if (in.op >= Op::OpSpecConstantTrue && in.op <= Op::OpSpecConstant) write_specialization_constant(in);
    }
    return json_.end().end().text();
  }

 private:
  void add_entry_point(const RawInstruction& entry_point) {
    for (std::size_t i = 3 + entry_point.string_at(2).size() / 4; i < entry_point.operands.size(); ++i) {
      users_[entry_point[i]].insert(entry_points_.size());
    }
    entry_points_.push_back(entry_point);
  }

  void note_workgroup_size(const RawInstruction& in) {
    const auto mode = static_cast<spv::ExecutionMode>(in[1]);
    if ((in.op == Op::OpExecutionMode || in.op == Op::OpExecutionModeId) &&
        (mode == spv::ExecutionMode::LocalSize || mode == spv::ExecutionMode::LocalSizeId)) {
      workgroup_sizes_[in[0]] = in;
    }
    if ((in.op == Op::OpConstantComposite || in.op == Op::OpSpecConstantComposite) &&
        module_.decoration(in[1], Decoration::BuiltIn)) {
      built_in_workgroup_size_ = in;
    }
  }

  template <typename T>
  void write_or_null(const std::optional<T>& number) {
    number ? json_.value(*number) : json_.null();
  }

  void write_decoration(std::string_view key, Id id, Decoration kind, std::uint32_t member = ModuleIndex::whole) {
    if (const auto value = module_.decoration(id, kind, member)) json_.field(key, *value);
  }

  void write_entry_point(const RawInstruction& entry_point) {
    const std::string_view stage = stage_name(entry_point[0]);
    json_.begin_object().field("name", entry_point.string_at(2)).field("stage", stage);
    // The built-in constant overrides the execution modes.
    const bool is_built_in =
        built_in_workgroup_size_.op != Op::OpNop && (stage == "compute" || stage == "task" || stage == "mesh");
    const RawInstruction& size = is_built_in ? built_in_workgroup_size_ : workgroup_sizes_[entry_point[1]];
    if (size.op != Op::OpNop) write_workgroup_size(size);
    json_.end();
  }

  // In all three forms the sizes are operands 2 to 4.
  void write_workgroup_size(const RawInstruction& size) {
    const bool is_literal = size.op == Op::OpExecutionMode;
    json_.key("workgroup_size").begin_array();
    for (const int i : {2, 3, 4}) write_or_null(is_literal ? size[i] : module_.constant(size[i]));
    json_.end().key("workgroup_size_ids").begin_array();
    for (const int i : {2, 3, 4})
      write_or_null(is_literal ? std::nullopt : module_.decoration(size[i], Decoration::SpecId));
    json_.end();
  }

  JsonWriter& begin_variable(const Variable& variable) {
    // An anonymous GLSL block has only its type's name.
    const std::string name = module_.name(variable.id);
    json_.begin_object().field("name", name.empty() ? module_.name(unwrap(variable.type).element) : name);
    write_type(variable.type, 0);
    return json_;
  }

  void write_binding(const Variable& variable) {
    begin_variable(variable).field("set", module_.decoration(variable.id, Decoration::DescriptorSet).value_or(0));
    write_decoration("binding", variable.id, Decoration::Binding);
    const Array array = unwrap(variable.type);
    json_.field("descriptor_type", descriptor_type(array.element, variable.storage)).key("count");
    std::optional<std::uint64_t> count = 1;
    for (const auto& length : array.lengths) count = count && length ? std::optional(*count * *length) : std::nullopt;
    write_or_null(count);
    write_decoration("input_attachment_index", variable.id, Decoration::InputAttachmentIndex);
    json_.end();
  }

  void write_stage_variables(std::string_view key, StorageClass storage) {
    json_.key(key).begin_array();
    for (const Variable& variable : variables_) {
      if (variable.storage != storage || module_.decoration(variable.id, Decoration::BuiltIn) ||
          module_.decoration(unwrap(variable.type).element, Decoration::BuiltIn, 0)) {
        continue;
      }
      begin_variable(variable);
      write_decoration("location", variable.id, Decoration::Location);
      write_decoration("component", variable.id, Decoration::Component);
      write_decoration("index", variable.id, Decoration::Index);
      json_.key("entry_points").begin_array();
      for (const std::size_t entry_point : users_[variable.id]) json_.value(entry_point);
      json_.end().end();
    }
    json_.end();
  }

  void write_specialization_constant(const RawInstruction& constant) {
    const auto id = module_.decoration(constant[1], Decoration::SpecId);
    if (!id) return;
    json_.begin_object()
        .field("name", module_.name(constant[1]))
        .field("id", *id)
        .field("type", type_name(constant[0]));
    const RawInstruction type = module_.definition(constant[0]);
    const std::uint64_t bits = module_.constant(constant[1]).value_or(0);
    const bool is_wide = type[1] == 64;
    json_.key("default");
    if (type.op == Op::OpTypeBool) {
      json_.value(bits != 0);
    } else if (type.op == Op::OpTypeInt && type[2] == 0) {
      json_.value(bits);
    } else if (type.op == Op::OpTypeInt) {
      json_.value(is_wide ? static_cast<std::int64_t>(bits) : static_cast<std::int32_t>(bits));
    } else if (type.operands.size() > 2) {
      json_.null();  // not an IEEE encoding
    } else {
      const auto word = static_cast<std::uint32_t>(bits);
      json_.value(is_wide         ? std::bit_cast<double>(bits)
                  : type[1] == 16 ? half_to_double(word)
                                  : std::bit_cast<float>(word));
    }
    json_.end();
  }

  // Returns the type's size, given the size of a matrix at its heart.
  std::uint64_t write_type(Id type, int depth, std::uint64_t matrix_size = 0) {
    if (depth > max_nesting) throw std::length_error("structs nest deeper than " + std::to_string(max_nesting));
    const Array array = unwrap(type);
    json_.field("type", type_name(array.element));
    if (!array.lengths.empty()) {
      json_.key("array").begin_array();
      for (const auto& length : array.lengths) write_or_null(length);
      json_.end();
      write_decoration("array_stride", type, Decoration::ArrayStride);
    }
    const RawInstruction element = module_.definition(array.element);
    const std::uint64_t size = element.op == Op::OpTypeStruct   ? write_members(element, depth)
                               : element.op == Op::OpTypeMatrix ? matrix_size
                                                                : plain_size(element);
    if (array.lengths.empty()) return size;
    return array.lengths[0].value_or(0) * module_.decoration(type, Decoration::ArrayStride).value_or(0);
  }

  std::uint64_t write_members(const RawInstruction& structure, int depth) {
    const Id id = structure[0];
    std::uint64_t size = 0;
    json_.field("type_name", module_.name(id)).key("members").begin_array();
    for (std::uint32_t member = 0; member + 1 < structure.operands.size(); ++member) {
      json_.begin_object().field("name", module_.name(id, member));
      write_decoration("offset", id, Decoration::Offset, member);
      write_decoration("location", id, Decoration::Location, member);
      std::uint64_t matrix_size = 0;
      if (const auto stride = module_.decoration(id, Decoration::MatrixStride, member)) {
        const bool row_major = module_.decoration(id, Decoration::RowMajor, member).has_value();
        const RawInstruction matrix = module_.definition(unwrap(structure[member + 1]).element);
        matrix_size = std::uint64_t{*stride} * (row_major ? module_.definition(matrix[1])[2] : matrix[2]);
        json_.field("matrix_stride", *stride).field("row_major", row_major);
      }
      const std::uint64_t member_size = write_type(structure[member + 1], depth + 1, matrix_size);
      size = std::max(size, module_.decoration(id, Decoration::Offset, member).value_or(0) + member_size);
      json_.end();
    }
    json_.end();
    if (module_.decoration(id, Decoration::Offset, 0)) json_.field("size", size);
    return size;
  }

  [[nodiscard]] std::uint64_t plain_size(const RawInstruction& type) const {
    if (type.op == Op::OpTypeInt || type.op == Op::OpTypeFloat) return type[1] / 8;
    if (type.op == Op::OpTypeVector) return module_.definition(type[1])[1] / 8 * std::uint64_t{type[2]};
    return sizeof(std::uint64_t);  // a buffer address
  }

  [[nodiscard]] Array unwrap(Id type) const {
    Array array{type};
    for (RawInstruction in = module_.definition(type); array.lengths.size() < max_nesting;
         in = module_.definition(in[1])) {
      if (in.op != Op::OpTypeArray && in.op != Op::OpTypeRuntimeArray) break;
      array.lengths.push_back(in.op == Op::OpTypeArray ? module_.constant(in[2]) : 0);
      array.element = in[1];
    }
    return array;
  }

  [[nodiscard]] std::string scalar_name(Id id) const {
    const RawInstruction type = module_.definition(id);
    if (type.op == Op::OpTypeBool) return "bool";
    return (type.op == Op::OpTypeFloat ? "float" : type[2] != 0 ? "int" : "uint") + std::to_string(type[1]);
  }

  [[nodiscard]] std::string type_name(Id id) const {
    const RawInstruction type = module_.definition(id);
    switch (type.op) {
      case Op::OpTypeBool:
      case Op::OpTypeInt:
      case Op::OpTypeFloat: return scalar_name(id);
      case Op::OpTypeVector: return scalar_name(type[1]) + "x" + std::to_string(type[2]);
      case Op::OpTypeMatrix: {
        const RawInstruction column = module_.definition(type[1]);
        return scalar_name(column[1]) + "x" + std::to_string(type[2]) + "x" + std::to_string(column[2]);
      }
      case Op::OpTypeStruct: return "struct";
      case Op::OpTypePointer: return "pointer";
      default: return "opaque";
    }
  }

  // VkDescriptorType's names.
  [[nodiscard]] std::string_view descriptor_type(Id id, StorageClass storage) const {
    if (storage == StorageClass::StorageBuffer || module_.decoration(id, Decoration::BufferBlock))
      return "storage_buffer";
    if (storage == StorageClass::Uniform) return "uniform_buffer";
    const RawInstruction type = module_.definition(id);
    if (type.op == Op::OpTypeSampler) return "sampler";
    if (type.op == Op::OpTypeAccelerationStructureKHR) return "acceleration_structure";
    const bool is_combined = type.op == Op::OpTypeSampledImage;
    const RawInstruction image = is_combined ? module_.definition(type[1]) : type;
    if (image.op != Op::OpTypeImage) return "other";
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
  RawInstruction built_in_workgroup_size_;
  std::map<Id, std::set<std::size_t>> users_;  // of each variable, as positions in entry_points_
  JsonWriter json_{max_json_bytes};
};

}  // namespace

std::string reflect(std::span<const std::uint32_t> spirv) {
  try {
    return Reflector(spirv).run();
  } catch (const std::length_error& error) {
    throw std::invalid_argument(std::string("the interface is too large to describe: ") + error.what());
  }
}

}  // namespace hone::tools
