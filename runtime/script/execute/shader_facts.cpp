#include "runtime/script/execute/shader_facts.hpp"

#define SPV_ENABLE_UTILITY_CODE
#include <algorithm>
#include <bit>
#include <map>
#include <optional>
#include <spirv/unified1/spirv.hpp>
#include <tuple>

#include "spirv/instructions.hpp"

namespace hone::script {
namespace {

using Id = std::uint32_t;
using spirv::RawInstruction;

constexpr std::uint32_t whole_object = ~0U;  // in place of a member's number

// The operands that can be a module's variable.
std::span<const Id> pointers_of(const RawInstruction& instruction) {
  const std::span operands = instruction.operands();
  switch (instruction.opcode()) {
    case spv::OpStore:
    case spv::OpAtomicStore: return operands.first(1);
    case spv::OpCopyMemory: return operands.first(2);
    case spv::OpFunctionCall: return operands.subspan(3);
    case spv::OpLoad:
    case spv::OpAccessChain:
    case spv::OpInBoundsAccessChain:
    case spv::OpArrayLength:
    case spv::OpImageTexelPointer:
    case spv::OpCopyObject: return operands.subspan(2, 1);
    default:
      const bool is_atomic = instruction.opcode() >= spv::OpAtomicLoad && instruction.opcode() <= spv::OpAtomicXor;
      return is_atomic ? operands.subspan(2, 1) : operands.first(0);
  }
}

class FactReader {
 public:
  FactReader(std::span<const std::uint32_t> spirv, const PipelineStage& stage) : stage_(stage) {
    std::vector<RawInstruction>* body = &globals_;
    for (const RawInstruction instruction : spirv::Instructions(spirv)) {
      if (instruction.opcode() == spv::OpFunction) body = &functions_[instruction[1]];
      body->push_back(instruction);
      if (body == &globals_) declare(instruction);
    }
  }

  ShaderFacts read() && {
    const std::uint32_t model = spirv::stage_of_vulkan_bit(stage_.stage)->execution_model;
    const RawInstruction entry_point = *std::ranges::find_if(globals_, [&](const RawInstruction& found) {
      return found.opcode() == spv::OpEntryPoint && found[0] == model && found.string_at(2) == stage_.entry_point;
    });
    read_modes(entry_point[1]);
    for (const Id variable : entry_point.operands().subspan(3 + stage_.entry_point.size() / 4))
      read_interface(variable);
    for (const Id variable : read_code(entry_point[1])) read_resource(definitions_.at(variable));
    return std::move(facts_);
  }

 private:
  void declare(const RawInstruction& instruction) {
    bool has_result = false, has_type = false;
    spv::HasResultAndType(static_cast<spv::Op>(instruction.opcode()), &has_result, &has_type);
    if (has_result) definitions_[instruction[has_type]] = instruction;
    switch (instruction.opcode()) {
      case spv::OpDecorate: decorations_[{instruction[0], whole_object, instruction[1]}] = instruction[2]; break;
      case spv::OpMemberDecorate:
        decorations_[{instruction[0], instruction[1], instruction[2]}] = instruction[3];
        break;
      case spv::OpConstant: values_[instruction[1]] = instruction[2]; break;
      case spv::OpSpecConstant: values_[instruction[1]] = specialized(instruction); break;
      case spv::OpSpecConstantOp:
        if (const auto result = compute(instruction)) values_[instruction[1]] = *result;
        break;
      default:
        if (has_result && !has_type) measure(instruction);
    }
  }

  [[nodiscard]] std::optional<std::uint32_t> decoration(Id id, spv::Decoration kind,
                                                        std::uint32_t member = whole_object) const {
    const auto found = decorations_.find({id, member, kind});
    return found == decorations_.end() ? std::nullopt : std::optional(found->second);
  }

  [[nodiscard]] std::uint32_t specialized(const RawInstruction& constant) const {
    for (const SpecializationConstant& given : stage_.constants) {
      if (decoration(constant[1], spv::DecorationSpecId) == given.id) return static_cast<std::uint32_t>(given.bits);
    }
    return constant[2];
  }

  [[nodiscard]] std::optional<std::uint32_t> value(Id id) const {
    const auto found = values_.find(id);
    return found == values_.end() ? std::nullopt : std::optional(found->second);
  }

  // Empty for anything but a composite constant.
  [[nodiscard]] std::span<const Id> parts_of(Id id) const {
    const auto found = definitions_.find(id);
    const std::uint32_t opcode = found == definitions_.end() ? 0 : found->second.opcode();
    if (opcode != spv::OpConstantComposite && opcode != spv::OpSpecConstantComposite) return {};
    return found->second.operands().subspan(2);
  }

  // The operations by which arrays get their lengths.
  [[nodiscard]] std::optional<std::uint32_t> compute(const RawInstruction& operation) const {
    if (operation[2] == spv::OpCompositeExtract) {
      const std::span parts = parts_of(operation[3]);
      return operation[4] < parts.size() ? value(parts[operation[4]]) : std::nullopt;
    }
    const std::optional<std::uint32_t> a = value(operation[3]), b = value(operation[4]);
    if (!a || !b) return {};
    switch (operation[2]) {
      case spv::OpIAdd: return *a + *b;
      case spv::OpISub: return *a - *b;
      case spv::OpIMul: return *a * *b;
      case spv::OpShiftLeftLogical: return *a << *b % 32;
      case spv::OpShiftRightLogical: return *a >> *b % 32;
      case spv::OpSDiv:
      case spv::OpUDiv: return *b != 0 && (*a | *b) >> 31 == 0 ? std::optional(*a / *b) : std::nullopt;
      default: return {};
    }
  }

  struct Size {
    double bytes = 0;  // without padding
    double locations = 0;
  };

  void measure(const RawInstruction& type) {
    const auto times = [&](double count) {
      return Size{sizes_[type[1]].bytes * count, sizes_[type[1]].locations * count};
    };
    Size& size = sizes_[type[0]];
    switch (type.opcode()) {
      case spv::OpTypeBool: size = {4, 1}; break;
      case spv::OpTypeInt:
      case spv::OpTypeFloat: size = {type[1] / 8.0, 1}; break;
      case spv::OpTypeVector: size = {times(type[2]).bytes, times(type[2]).bytes > 16 ? 2.0 : 1.0}; break;
      case spv::OpTypeMatrix: size = times(type[2]); break;
      case spv::OpTypeArray: size = times(value(type[2]).value_or(1)); break;
      case spv::OpTypeStruct:
        for (const Id member : type.operands().subspan(1)) {
          size = {size.bytes + sizes_[member].bytes, size.locations + sizes_[member].locations};
        }
        break;
      default: break;
    }
  }

  void read_modes(Id function) {
    for (const RawInstruction& mode : globals_) {
      if ((mode.opcode() != spv::OpExecutionMode && mode.opcode() != spv::OpExecutionModeId) || mode[0] != function) {
        continue;
      }
      if (mode[1] == spv::ExecutionModeOutputVertices) facts_.output_vertices = mode[2];
      if (mode[1] == spv::ExecutionModeInvocations) facts_.invocations = mode[2];
      facts_.sizes_workgroup_by_id |= mode[1] == spv::ExecutionModeLocalSizeId;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        if (mode[1] == spv::ExecutionModeLocalSize) facts_.workgroup_size[axis] = mode[2 + axis];
        if (mode[1] == spv::ExecutionModeLocalSizeId) facts_.workgroup_size[axis] = value(mode[2 + axis]).value_or(0);
      }
    }
    // The built-in constant overrides the modes.
    for (const auto& [id, definition] : definitions_) {
      if (decoration(id, spv::DecorationBuiltIn) != spv::BuiltInWorkgroupSize || parts_of(id).size() != 3) continue;
      for (std::size_t axis = 0; axis < 3; ++axis) facts_.workgroup_size[axis] = value(parts_of(id)[axis]).value_or(0);
    }
  }

  // Null for an untyped variable.
  [[nodiscard]] const RawInstruction* pointee_of(const RawInstruction& variable) const {
    return variable.opcode() == spv::OpVariable ? &definitions_.at(definitions_.at(variable[0])[2]) : nullptr;
  }

  [[nodiscard]] bool has_element_for_each_vertex(bool is_input) const {
    constexpr VkFlags with_arrays_in = VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT | VK_SHADER_STAGE_GEOMETRY_BIT;
    return stage_.stage == VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT || (is_input && (stage_.stage & with_arrays_in));
  }

  void read_interface(Id id) {
    const RawInstruction& variable = definitions_.at(id);
    const RawInstruction* type = pointee_of(variable);
    const bool is_input = variable[2] == spv::StorageClassInput;
    if (!type || (!is_input && variable[2] != spv::StorageClassOutput)) return;
    if (type->opcode() == spv::OpTypeArray && has_element_for_each_vertex(is_input) &&
        !decoration(id, spv::DecorationPatch)) {
      type = &definitions_.at((*type)[1]);
    }
    const auto read_part = [&](Id target, std::uint32_t member, Id part) {
      double& locations = is_input ? facts_.input_locations : facts_.output_locations;
      if (const auto first = decoration(target, spv::DecorationLocation, member)) {
        locations = std::max(locations, *first + sizes_[part].locations);
      }
      const auto built_in = decoration(target, spv::DecorationBuiltIn, member);
      if (built_in == spv::BuiltInClipDistance) facts_.clip_distances = sizes_[part].locations;
      if (built_in == spv::BuiltInCullDistance) facts_.cull_distances = sizes_[part].locations;
    };
    read_part(id, whole_object, (*type)[0]);
    if (type->opcode() != spv::OpTypeStruct) return;
    for (std::uint32_t member = 0; member + 1 < type->operands().size(); ++member) {
      read_part((*type)[0], member, (*type)[member + 1]);
    }
  }

  // Returns the module's variables that the function and its callees use.
  std::set<Id> read_code(Id entry_function) {
    std::set<Id> variables, reached{entry_function};
    for (std::vector<Id> waiting{entry_function}; !waiting.empty();) {
      const Id function = waiting.back();
      waiting.pop_back();
      for (const RawInstruction& instruction : functions_[function]) {
        if (instruction.opcode() == spv::OpFunctionCall && reached.insert(instruction[2]).second) {
          waiting.push_back(instruction[2]);
        }
        for (const Id pointer : pointers_of(instruction)) {
          if (definitions_.contains(pointer)) variables.insert(pointer);
        }
        read_offsets(instruction);
      }
    }
    return variables;
  }

  void read_offsets(const RawInstruction& instruction) {
    std::size_t mask_at = 4;  // after the type, the result, the image and the coordinate
    OffsetRange* range = &facts_.texel_offsets;
    switch (instruction.opcode()) {
      case spv::OpImageGather:
      case spv::OpImageDrefGather: range = &facts_.gather_offsets; [[fallthrough]];
      case spv::OpImageSampleDrefImplicitLod:
      case spv::OpImageSampleDrefExplicitLod:
      case spv::OpImageSampleProjDrefImplicitLod:
      case spv::OpImageSampleProjDrefExplicitLod: ++mask_at; break;
      case spv::OpImageSampleImplicitLod:
      case spv::OpImageSampleExplicitLod:
      case spv::OpImageSampleProjImplicitLod:
      case spv::OpImageSampleProjExplicitLod:
      case spv::OpImageFetch: break;
      default: return;
    }
    const std::uint32_t mask = instruction[mask_at];
    if (!(mask & (spv::ImageOperandsConstOffsetMask | spv::ImageOperandsConstOffsetsMask))) return;
    // Bias and Lod take one operand before it, and Grad two.
    const int before =
        std::popcount(mask & (spv::ImageOperandsConstOffsetMask - 1)) + !!(mask & spv::ImageOperandsGradMask);
    widen(*range, instruction[mask_at + 1 + before]);
  }

  void widen(OffsetRange& range, Id constant) const {
    for (const Id part : parts_of(constant)) widen(range, part);
    const double offset = static_cast<std::int32_t>(value(constant).value_or(0));
    range = {std::min(range.lowest, offset), std::max(range.highest, offset)};
  }

  void read_resource(const RawInstruction& variable) {
    const RawInstruction* type = pointee_of(variable);
    if (!type) return;
    const Id id = variable[1];
    if (variable[2] == spv::StorageClassWorkgroup) {
      // Blocks in shared memory lie on top of each other.
      const double bytes = sizes_[(*type)[0]].bytes;
      const bool is_block = decoration((*type)[0], spv::DecorationBlock).has_value();
      facts_.shared_bytes = is_block ? std::max(facts_.shared_bytes, bytes) : facts_.shared_bytes + bytes;
      facts_.initializes_shared_memory |= variable[3] != 0;
    }
    const std::optional<std::uint32_t> binding = decoration(id, spv::DecorationBinding);
    if (!binding) return;
    facts_.bindings.emplace(decoration(id, spv::DecorationDescriptorSet).value_or(0), *binding);
    while (type->opcode() == spv::OpTypeArray || type->opcode() == spv::OpTypeRuntimeArray) {
      type = &definitions_.at((*type)[1]);
    }
    facts_.may_store |= !decoration(id, spv::DecorationNonWritable) && is_writable(*type, variable[2]);
  }

  [[nodiscard]] bool is_writable(const RawInstruction& type, std::uint32_t storage) const {
    constexpr std::uint32_t without_sampler = 2;
    if (type.opcode() == spv::OpTypeImage) return type[6] == without_sampler && type[2] != spv::DimSubpassData;
    if (storage != spv::StorageClassStorageBuffer && !decoration(type[0], spv::DecorationBufferBlock)) return false;
    for (std::uint32_t member = 0; member + 1 < type.operands().size(); ++member) {
      if (!decoration(type[0], spv::DecorationNonWritable, member)) return true;
    }
    return false;
  }

  const PipelineStage& stage_;
  std::vector<RawInstruction> globals_;
  std::map<Id, std::vector<RawInstruction>> functions_;
  std::map<Id, RawInstruction> definitions_;                                           // outside functions
  std::map<std::tuple<Id, std::uint32_t, std::uint32_t>, std::uint32_t> decorations_;  // by target, member and kind
  std::map<Id, std::uint32_t> values_;                                                 // the low words of scalars
  std::map<Id, Size> sizes_;
  ShaderFacts facts_;
};

}  // namespace

ShaderFacts read_facts(std::span<const std::uint32_t> spirv, const PipelineStage& stage) {
  return FactReader(spirv, stage).read();
}

}  // namespace hone::script
