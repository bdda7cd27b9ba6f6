// Sorts a module's declarations into the lists of a Reflection.
#include <map>
#include <stdexcept>

#include "api/reflection/resource_uses.hpp"
#include "api/reflection/types.hpp"
#include "base/float_environment.hpp"
#include "spirv/stage.hpp"

namespace hone {
namespace {

using spirv::Op;
using spirv::RawInstruction;
using spv::Decoration;
using spv::StorageClass;
using DescriptorType = Reflection::DescriptorType;
using Id = std::uint32_t;

// Each entry point may reach every function.
constexpr std::size_t max_call_graph_steps = 1 << 24;

struct Declared {
  Id id = 0;
  Id type = 0;
  StorageClass storage{};
};

class Reflector {
 public:
  explicit Reflector(std::span<const std::uint32_t> spirv)
      : module_(spirv), defaults_(spirv, module_), types_(module_, defaults_), uses_(spirv, module_) {}

  Reflection run() && {
    for (const RawInstruction& in : module_.instructions()) note_workgroup_size(in);
    for (const RawInstruction& in : module_.instructions())
      if (in.op() == Op::EntryPoint) add_entry_point(in);
    for (const RawInstruction& in : module_.instructions()) {
      if (in.op() == Op::Function) break;
      const auto storage = static_cast<StorageClass>(in[2]);
      if (in.op() == Op::Variable) add_variable({in[1], module_.definition(in[0])[2], storage});
      if (in.op() == Op::UntypedVariableKHR) add_variable({in[1], in[3], storage});
      if (in.op() == Op::SpecConstantTrue || in.op() == Op::SpecConstantFalse || in.op() == Op::SpecConstant)
        add_specialization_constant(in);
    }
    return std::move(result_);
  }

 private:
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

  void add_entry_point(const RawInstruction& in) {
    const auto position = static_cast<std::uint32_t>(result_.entry_points.size());
    for (std::size_t i = 3 + in.string_at(2).size() / 4; i < in.operands().size(); ++i)
      listers_[in[i]].insert(position);
    const std::set<Id> reached = uses_.reached_from(in[1], call_graph_steps_);
    if (call_graph_steps_ > max_call_graph_steps) throw std::length_error("its entry points share too many calls");
    types_.count_lines(reached.size());
    for (const Id variable : reached) users_[variable].insert(position);

    Reflection::EntryPoint entry_point{{types_.name(in.string_at(2)), in[0]}};
    const std::string_view stage = spirv::model_name(in[0]);
    // The built-in constant overrides the execution modes.
    if (built_in_workgroup_size_ && (stage == "compute" || stage == "task" || stage == "mesh")) {
      entry_point.workgroup_size = workgroup_size(*built_in_workgroup_size_);
    } else if (const auto mode = workgroup_sizes_.find(in[1]); mode != workgroup_sizes_.end()) {
      entry_point.workgroup_size = workgroup_size(mode->second);
    }
    result_.entry_points.push_back(std::move(entry_point));
  }

  // In all three forms the sizes are operands 2 to 4.
  [[nodiscard]] std::array<Reflection::Extent, 3> workgroup_size(const RawInstruction& size) const {
    const auto axis = [&](std::uint32_t word) {
      return size.op() == Op::ExecutionMode ? Reflection::Extent{.value = word} : defaults_.extent(word);
    };
    return {axis(size[2]), axis(size[3]), axis(size[4])};
  }

  void add_variable(const Declared& variable) {
    if (module_.decoration(variable.id, Decoration::Binding)) result_.bindings.push_back(describe_binding(variable));
    if (variable.storage == StorageClass::PushConstant)
      result_.push_constants.push_back(describe(variable, users_[variable.id]));
    const bool is_input = variable.storage == StorageClass::Input;
    if ((!is_input && variable.storage != StorageClass::Output) || is_built_in(variable)) return;
    (is_input ? result_.inputs : result_.outputs)
        .push_back({describe(variable, listers_[variable.id]), module_.decoration(variable.id, Decoration::Location),
                    module_.decoration(variable.id, Decoration::Component),
                    module_.decoration(variable.id, Decoration::Index)});
  }

  [[nodiscard]] bool is_built_in(const Declared& variable) const {
    return module_.decoration(variable.id, Decoration::BuiltIn) ||
           module_.decoration(types_.without_arrays(variable.type), Decoration::BuiltIn, 0);
  }

  Reflection::Variable describe(const Declared& variable, const std::set<std::uint32_t>& entry_points) {
    // An anonymous GLSL block has only its type's name.
    const std::string_view name = module_.name(variable.id);
    types_.count_lines(entry_points.size());
    return {types_.name(name.empty() ? module_.name(types_.without_arrays(variable.type)) : name),
            types_.describe(variable.type),
            {entry_points.begin(), entry_points.end()}};
  }

  Reflection::Binding describe_binding(const Declared& variable) {
    Reflection::Binding binding{describe(variable, users_[variable.id])};
    binding.set = module_.decoration(variable.id, Decoration::DescriptorSet).value_or(0);
    binding.binding = *module_.decoration(variable.id, Decoration::Binding);
    binding.input_attachment_index = module_.decoration(variable.id, Decoration::InputAttachmentIndex);
    binding.count = 1;
    for (const Reflection::ArrayDimension& dimension : binding.type.array) {
      const auto length = dimension.length.value;
      binding.count = binding.count && length ? std::optional(*binding.count * *length) : std::nullopt;
    }
    if (binding.type.image) binding.type.image->is_shadow |= uses_.is_compared(variable.id);

    const Id element = types_.without_arrays(variable.type);
    const auto says = [&](Decoration decoration) {
      std::uint32_t members = 0;
      while (module_.decoration(element, decoration, members)) ++members;
      return module_.decoration(variable.id, decoration) || (members != 0 && members == binding.type.members.size());
    };
    using enum Reflection::DescriptorType;
    const DescriptorType type = binding.descriptor_type = descriptor_type(element, variable.storage);
    const bool is_storage = type == storage_buffer || type == storage_image || type == storage_texel_buffer;
    binding.is_readable = !says(Decoration::NonReadable);
    binding.is_writable = (is_storage || type == other) && !says(Decoration::NonWritable);
    return binding;
  }

  [[nodiscard]] DescriptorType descriptor_type(Id id, StorageClass storage) const {
    using enum Reflection::DescriptorType;
    if (storage == StorageClass::StorageBuffer || module_.decoration(id, Decoration::BufferBlock))
      return storage_buffer;
    if (storage == StorageClass::Uniform) return uniform_buffer;
    const RawInstruction type = module_.definition(id);
    if (type.op() == Op::TypeSampler) return sampler;
    if (type.op() == Op::TypeAccelerationStructureKHR) return acceleration_structure;
    const bool is_combined = type.op() == Op::TypeSampledImage;
    const RawInstruction image = is_combined ? module_.definition(type[1]) : type;
    if (image.op() != Op::TypeImage) return other;
    const auto dimension = static_cast<spv::Dim>(image[2]);
    const bool is_storage = image[6] == 2;
    if (dimension == spv::Dim::Buffer) return is_storage ? storage_texel_buffer : uniform_texel_buffer;
    if (dimension == spv::Dim::SubpassData) return input_attachment;
    return is_combined ? combined_image_sampler : is_storage ? storage_image : sampled_image;
  }

  void add_specialization_constant(const RawInstruction& in) {
    const auto id = module_.decoration(in[1], Decoration::SpecId);
    if (!id) return;
    Reflection::SpecializationConstant constant{types_.name(module_.name(in[1])), *id, types_.describe(in[0]),
                                                module_.constant(in[1]).value_or(0)};
    // SPIR-V extends a narrow negative number with ones.
    if (const std::uint32_t width = constant.type.width; width != 0 && width < 64)
      constant.default_bits &= (std::uint64_t{1} << width) - 1;
    const RawInstruction type = module_.definition(in[0]);
    constant.is_ieee_float = type.op() == Op::TypeFloat && type.operands().size() == 2;
    result_.specialization_constants.push_back(std::move(constant));
  }

  spirv::ModuleIndex module_;
  api::Defaults defaults_;
  api::TypeDescriber types_;
  api::ResourceUses uses_;
  std::map<Id, RawInstruction> workgroup_sizes_;  // by function
  std::optional<RawInstruction> built_in_workgroup_size_;
  // For each variable, positions among the entry points.
  std::map<Id, std::set<std::uint32_t>> listers_;
  std::map<Id, std::set<std::uint32_t>> users_;
  std::size_t call_graph_steps_ = 0;
  Reflection result_;
};

}  // namespace

Reflection reflect(SpirvView spirv) {
  const base::DefaultFloatEnvironment float_environment;
  try {
    const spirv::Words words = spirv::words_from_bytes(spirv::as_bytes(spirv));
    return Reflector(words).run();
  } catch (const std::length_error& error) {
    return {.error = std::string("the interface is too large to describe: ") + error.what()};
  } catch (const std::invalid_argument& error) {
    return {.error = error.what()};
  }
}

}  // namespace hone
