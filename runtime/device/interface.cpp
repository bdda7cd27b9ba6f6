#include "runtime/device/interface.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>

namespace hone::runtime {
namespace {

using spirv::ScalarType;

// Far more than any device has.
constexpr std::uint32_t max_locations = 1024;

// Moves `next` past the value.
void add_slots(const Reflection::Type& type, StageSlot& next, std::vector<StageSlot>& slots) {
  std::uint64_t copies = type.columns;
  for (const Reflection::ArrayDimension& dimension : type.array) {
    copies = std::min<std::uint64_t>(copies, max_locations) *
             std::min<std::uint64_t>(dimension.length.value.value_or(1), max_locations);
  }
  for (std::uint64_t copy = 0; copy < copies; ++copy) {
    if (next.location >= max_locations || slots.size() > 4 * max_locations) {
      throw std::invalid_argument("its inputs or outputs take too many locations");
    }
    for (const Reflection::Member& member : type.members) {
      next.location = member.location.value_or(next.location);
      add_slots(member.type, next, slots);
    }
    if (!type.members.empty()) continue;
    slots.push_back({next.location, next.component, next.index, scalar_of(type), type.components});
    next.location += type.width == 64 && type.components > 2 ? 2 : 1;
  }
}

std::vector<StageSlot> slots_of(std::span<const Reflection::StageVariable> variables, std::size_t entry_point) {
  std::vector<StageSlot> slots;
  for (const Reflection::StageVariable& variable : variables) {
    StageSlot next{variable.location.value_or(0), variable.component.value_or(0), variable.index.value_or(0)};
    if (std::ranges::count(variable.entry_points, entry_point)) add_slots(variable.type, next, slots);
  }
  return slots;
}

std::vector<DescriptorSlot> descriptors_of(std::span<const Reflection::Binding> bindings, std::size_t entry_point) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, DescriptorSlot> slots;
  for (const Reflection::Binding& binding : bindings) {
    if (!std::ranges::count(binding.entry_points, entry_point)) continue;
    const auto type = static_cast<VkDescriptorType>(binding.descriptor_type);
    const auto count = static_cast<std::uint32_t>(std::min<std::uint64_t>(binding.count.value_or(0), ~0U));
    DescriptorSlot& slot =
        slots.try_emplace({binding.set, binding.binding}, DescriptorSlot{binding.set, binding.binding, type, count})
            .first->second;
    slot.variables.push_back(binding);
    slot.count = count == 0 || slot.count == 0 ? 0 : std::max(slot.count, count);
    // An image and a sampler may be the two halves of one descriptor.
    if (slot.type != type && std::max(slot.type, type) <= VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE) {
      slot.type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    }
  }
  std::vector<DescriptorSlot> descriptors;
  descriptors.reserve(slots.size());
  for (auto& [place, slot] : slots) descriptors.push_back(std::move(slot));
  return descriptors;
}

}  // namespace

ScalarType scalar_of(const Reflection::Type& type) {
  switch (type.kind) {
    case Reflection::Kind::boolean: return {ScalarType::boolean};
    case Reflection::Kind::signed_integer: return {ScalarType::signed_integer, type.width};
    case Reflection::Kind::unsigned_integer: return {ScalarType::unsigned_integer, type.width};
    case Reflection::Kind::floating_point: return {ScalarType::floating, type.width};
    default: return {};
  }
}

std::vector<Interface> read_interfaces(std::span<const std::uint32_t> spirv) {
  const Reflection reflection = reflect(spirv);
  if (!reflection.ok()) throw std::invalid_argument(reflection.error);
  std::vector<Interface> interfaces;
  for (std::size_t position = 0; position < reflection.entry_points.size(); ++position) {
    const Reflection::EntryPoint& entry = reflection.entry_points[position];
    const spirv::StageInfo* stage = spirv::stage_of_model(entry.execution_model);
    if (!stage ||
        (stage->stage != Stage::compute && stage->stage != Stage::fragment && stage->stage != Stage::vertex)) {
      continue;
    }
    Interface& interface = interfaces.emplace_back(
        Interface{entry, stage, slots_of(reflection.inputs, position), slots_of(reflection.outputs, position),
                  descriptors_of(reflection.bindings, position), reflection.specialization_constants});
    for (const Reflection::Variable& block : reflection.push_constants) {
      if (std::ranges::count(block.entry_points, position)) interface.push_constants = block;
    }
  }
  return interfaces;
}

std::vector<SpecializationValue> values_for(const Interface& interface, std::span<const Specialization> wanted) {
  std::vector<SpecializationValue> values;
  for (const Specialization& specialization : wanted) {
    const auto constant =
        std::ranges::find(interface.constants, specialization.id, &Reflection::SpecializationConstant::id);
    if (constant == interface.constants.end()) continue;
    const ScalarType type = scalar_of(constant->type);
    std::vector<std::byte> bytes = bytes_of(spirv::specialization_bits(specialization, type));
    bytes.resize(std::min(type.width, 64U) / 8);
    std::erase_if(values, [&](const SpecializationValue& value) { return value.id == specialization.id; });
    values.push_back({specialization.id, std::move(bytes)});
  }
  return values;
}

VkFormat format_of(ScalarType scalar, std::uint32_t channels) {
  // For each number of channels, Vulkan lists unsigned, signed and float formats in a row.
  const std::uint32_t kind = scalar.kind == ScalarType::floating ? 2 : scalar.kind == ScalarType::signed_integer;
  const VkFormat first = scalar.width == 64 ? VK_FORMAT_R64_UINT : VK_FORMAT_R32_UINT;
  return static_cast<VkFormat>(first + 3 * (std::clamp(channels, 1U, 4U) - 1) + kind);
}

}  // namespace hone::runtime
