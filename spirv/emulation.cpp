#include "spirv/emulation.hpp"

#include <algorithm>
#include <spirv/unified1/spirv.hpp>
#include <stdexcept>

#include "base/text.hpp"
#include "spirv/instructions.hpp"

namespace hone::spirv {
namespace {

constexpr std::string_view float16_int8 = "VK_KHR_shader_float16_int8";
constexpr std::string_view storage16 = "VK_KHR_16bit_storage";
constexpr std::string_view storage8 = "VK_KHR_8bit_storage";

constexpr TypeFeature features_in_order[] = {
    {feature::int64, "shaderInt64", "", "int64"},
    {feature::float64, "shaderFloat64", "", "float64"},
    {feature::float16, "shaderFloat16", float16_int8, "float16"},
    {feature::int16, "shaderInt16", "", "int16"},
    {feature::int8, "shaderInt8", float16_int8, "int8"},
    {feature::storage_buffer16, "storageBuffer16BitAccess", storage16, "storage16"},
    {feature::uniform16, "uniformAndStorageBuffer16BitAccess", storage16, "storage16"},
    {feature::push_constant16, "storagePushConstant16", storage16, "storage16"},
    {feature::input_output16, "storageInputOutput16", storage16, "storage16"},
    {feature::storage_buffer8, "storageBuffer8BitAccess", storage8, "storage8"},
    {feature::uniform8, "uniformAndStorageBuffer8BitAccess", storage8, "storage8"},
    {feature::push_constant8, "storagePushConstant8", storage8, "storage8"},
};

// With those of the capabilities that it implies.
TypeFeatures features_of_capability(std::uint32_t capability) {
  switch (capability) {
    case spv::CapabilityInt64:
    case spv::CapabilityInt64Atomics: return feature::int64;
    case spv::CapabilityFloat64: return feature::float64;
    case spv::CapabilityFloat16: return feature::float16;
    case spv::CapabilityInt16: return feature::int16;
    case spv::CapabilityInt8:
    case spv::CapabilityDotProductInput4x8Bit: return feature::int8;
    case spv::CapabilityStorageBuffer16BitAccess: return feature::storage_buffer16;
    case spv::CapabilityUniformAndStorageBuffer16BitAccess: return feature::uniform16 | feature::storage_buffer16;
    case spv::CapabilityStoragePushConstant16: return feature::push_constant16;
    case spv::CapabilityStorageInputOutput16: return feature::input_output16;
    case spv::CapabilityStorageBuffer8BitAccess: return feature::storage_buffer8;
    case spv::CapabilityUniformAndStorageBuffer8BitAccess: return feature::uniform8 | feature::storage_buffer8;
    case spv::CapabilityStoragePushConstant8: return feature::push_constant8;
    default: return 0;
  }
}

TypeFeatures features_of_mode(RawInstruction mode) {
  if (mode[1] < spv::ExecutionModeDenormPreserve || mode[1] > spv::ExecutionModeRoundingModeRTZ) return 0;
  return mode[2] == 64 ? feature::float64 : mode[2] == 16 ? feature::float16 : TypeFeatures{};
}

template <class Matches>
TypeFeatures features_where(Matches matches) {
  TypeFeatures found = 0;
  for (const TypeFeature& feature : features_in_order)
    if (matches(feature)) found |= feature.bit;
  return found;
}

}  // namespace

std::span<const TypeFeature> type_features() { return features_in_order; }

TypeFeatures features_lowered_by(std::span<const std::string> lowerings) {
  return features_where([&](const TypeFeature& feature) { return std::ranges::count(lowerings, feature.lowering); });
}

std::vector<std::string> lowerings_for(TypeFeatures features) { return with_lowerings_for(features, {}); }

std::vector<std::string> with_lowerings_for(TypeFeatures features, std::vector<std::string> lowerings) {
  for (const TypeFeature& feature : features_in_order)
    if ((features & feature.bit) && !std::ranges::count(lowerings, feature.lowering))
      lowerings.emplace_back(feature.lowering);
  return lowerings;
}

TypeFeatures features_missing_from(std::span<const std::string> names) {
  return features_where([&](const TypeFeature& feature) { return !std::ranges::count(names, feature.name); });
}

TypeFeatures features_used_by(std::span<const std::uint32_t> module) {
  TypeFeatures used = 0;
  for (const RawInstruction instruction : Instructions(module)) {
    if (instruction.opcode() == spv::OpTypeVoid || instruction.opcode() == spv::OpDecorate) break;
    if (instruction.opcode() == spv::OpCapability) used |= features_of_capability(instruction[0]);
    if (instruction.opcode() == spv::OpExecutionMode) used |= features_of_mode(instruction);
  }
  return used;
}

TypeFeatures features_to_lower(TypeFeatures used, TypeFeatures lacking) {
  // Lowering a stage for its buffers lowers its interface too, and the next stage must match.
  if (lacking & (feature::storage_buffer16 | feature::uniform16 | feature::push_constant16))
    lacking |= feature::input_output16;
  return used & lacking;
}

std::vector<std::string> abilities_of(TypeFeatures features) {
  std::vector<std::string> names;
  for (const TypeFeature& feature : features_in_order) {
    if (!(features & feature.bit)) continue;
    names.emplace_back(feature.name);
    if (!feature.extension.empty()) names.emplace_back(feature.extension);
  }
  for (const std::string control :
       {"SignedZeroInfNanPreserve", "DenormPreserve", "DenormFlushToZero", "RoundingModeRTE", "RoundingModeRTZ"}) {
    if (features & feature::float64) names.push_back("shader" + control + "Float64");
    if (features & feature::float16) names.push_back("shader" + control + "Float16");
  }
  return names;
}

TypeFeatures parse_emulation(std::string_view list) {
  TypeFeatures chosen = 0;
  for (const std::string& spaced : base::split(list, ',')) {
    const std::string name = base::lower_case(base::trim(spaced));
    const TypeFeatures named = name == "all" ? feature::all : features_lowered_by(std::span(&name, 1));
    if (!named && name != "none" && !name.empty())
      throw std::invalid_argument("'" + name + "' is not one of: all, none, " +
                                  base::join(lowerings_for(feature::all), ", "));
    chosen |= named;
  }
  return chosen;
}

}  // namespace hone::spirv
